import type { ReactNode } from 'react';
import { command } from '../../shared/recipe-words';
import { BUILD_SYSTEMS, type BuildSystem, type RecordRecipe } from '../../shared/record-recipes';
import { Checkbox } from '../ui/choices';
import { CodeBlock } from '../ui/command';
import { fieldsOf, SelectField, TextField } from '../ui/fields';
import { Panel } from '../ui/panel';
import { PathField } from '../ui/path-field';
import { type RecordForm, useRecordForm } from './record-store';

const SYSTEMS: Record<BuildSystem, { label: string; field: string; help: string }> = {
  cmake: {
    label: 'CMake',
    field: 'More arguments',
    help: 'For cmake, such as -DBUILD_TESTING=OFF. It needs CMake 3.21.',
  },
  meson: { label: 'Meson', field: 'More arguments', help: 'For meson setup, such as -Db_lto=true.' },
  make: { label: 'Make', field: 'More arguments', help: 'For make, such as a target or LDFLAGS=-fuse-ld=lld.' },
  script: {
    label: 'A script',
    field: 'Command',
    help: 'It must compile and link with $CC and $CXX. No shell runs this line.',
  },
};

const change = (fields: Partial<RecordForm>): void => void useRecordForm.setState(fields);

export function RecordFields({ recipe }: { recipe?: RecordRecipe }): ReactNode {
  const form = useRecordForm();
  const { system, forSize } = form;
  const bound = fieldsOf(form, change);
  const detected = system === 'detect' && recipe ? `: ${SYSTEMS[recipe.system].label}` : '';
  const options = [
    { value: 'detect' as const, label: `By the folder's files${detected}` },
    ...BUILD_SYSTEMS.map((value) => ({ value, label: SYSTEMS[value].label })),
  ];
  const { field, help } = SYSTEMS[system === 'detect' ? (recipe?.system ?? 'cmake') : system];
  return (
    <Panel title="Project">
      <PathField
        label="Project folder"
        {...bound('folder')}
        help="The top of its sources, with the CMakeLists.txt, meson.build, Makefile or script."
      />
      <div className="columns">
        <SelectField label="Build system" options={options} {...bound('system')} />
        <TextField mono label={field} help={help} {...bound('args')} />
      </div>
      <Checkbox
        label="Build at -Oz"
        checked={forSize}
        onChange={(next) => change({ forSize: next })}
        help="Turn it off where the project sets the flags that it ships with."
      />
      <PathField
        label="Corpus folder"
        {...bound('out')}
        help="Left blank, a new folder in the project. Recording again updates it."
      />
    </Panel>
  );
}

export function RecordCommands({ recipe: { folder, commands } }: { recipe: RecordRecipe }): ReactNode {
  const text = [[['cd', folder]], ...commands].map((lines) => command(...lines)).join('\n');
  return (
    <Panel
      title="Commands"
      help="Whittle runs these. You can also paste them into a terminal, and open the corpus afterwards."
    >
      <CodeBlock label="the recording commands" text={text} />
    </Panel>
  );
}
