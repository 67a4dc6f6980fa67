import { Tabs as Primitive } from 'radix-ui';
import type { ReactNode } from 'react';
import type { Controlled } from './fields';

export interface Tab<Value extends string> {
  value: Value;
  label: string;
  badge?: ReactNode;
  /** Mounted only while the tab is chosen. */
  content: ReactNode;
}

type TabsProps<Value extends string> = Controlled<Value> & { label: string; tabs: readonly Tab<NoInfer<Value>>[] };

export function Tabs<Value extends string>({ label, tabs, value, onChange }: TabsProps<Value>): ReactNode {
  return (
    <Primitive.Root className="tabs" value={value} onValueChange={(next) => onChange(next as Value)}>
      <Primitive.List className="tab-list" aria-label={label}>
        {tabs.map((tab) => (
          <Primitive.Trigger key={tab.value} className="tab" value={tab.value}>{tab.label}{tab.badge}</Primitive.Trigger>
        ))}
      </Primitive.List>
      {tabs.map((tab) => <Primitive.Content key={tab.value} className="tab-panel" value={tab.value}>{tab.content}</Primitive.Content>)}
    </Primitive.Root>
  );
}
