import {
  ChartLine,
  FlaskConical,
  FolderInput,
  GitCompareArrows,
  Library,
  List,
  type LucideIcon,
  Monitor,
  Moon,
  Package,
  Stethoscope,
  Sun,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../ui/button';
import { Menu } from '../ui/menu';
import { Link } from './link';
import logo from './logo.svg?no-inline';
import { type Route, useRoute } from './navigation';
import { SidebarRuns } from './sidebar-runs';
import { type Theme, useTheme } from './theme';

const THEMES: Record<Theme, { label: string; icon: LucideIcon }> = {
  system: { label: 'Follow the system', icon: Monitor },
  light: { label: 'Light', icon: Sun },
  dark: { label: 'Dark', icon: Moon },
};

function ThemeMenu(): ReactNode {
  const current = useTheme((state) => state.theme);
  const items = (Object.keys(THEMES) as Theme[]).map((theme) => ({
    ...THEMES[theme],
    onSelect: () => useTheme.setState({ theme }),
  }));
  return <Menu label="Theme" items={items} trigger={<IconButton label="Theme" icon={THEMES[current].icon} />} />;
}

function Place({
  screen,
  icon: Icon,
  children,
}: {
  screen: Exclude<Route['screen'], 'run'>;
  icon: LucideIcon;
  children: string;
}): ReactNode {
  const here = useRoute().screen === screen;
  return (
    <Link to={{ screen }} className="sidebar-link" aria-current={here ? 'page' : undefined}>
      <Icon />
      {children}
    </Link>
  );
}

export function Sidebar(): ReactNode {
  return (
    <nav className="sidebar" aria-label="Screens">
      <Link to={{ screen: 'home' }} className="sidebar-brand">
        <img src={logo} alt="" />
        Whittle
      </Link>
      <div className="sidebar-group">
        <Place screen="corpus" icon={Library}>
          Corpus
        </Place>
        <Place screen="import" icon={FolderInput}>
          Import
        </Place>
        <Place screen="experiment" icon={FlaskConical}>
          New experiment
        </Place>
      </div>
      <div className="sidebar-group">
        <Place screen="runs" icon={List}>
          Runs
        </Place>
        <Place screen="compare" icon={ChartLine}>
          Compare runs
        </Place>
        <Place screen="policy-diff" icon={GitCompareArrows}>
          Compare policies
        </Place>
        <Place screen="policies" icon={Package}>
          Policies
        </Place>
      </div>
      <SidebarRuns />
      <div className="sidebar-foot">
        <Place screen="doctor" icon={Stethoscope}>
          Toolchain
        </Place>
        <ThemeMenu />
      </div>
    </nav>
  );
}
