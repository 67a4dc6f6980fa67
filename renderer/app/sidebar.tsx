import {
  ChartLine,
  CircleDot,
  Flame,
  FlaskConical,
  FolderInput,
  GitCompareArrows,
  Library,
  List,
  type LucideIcon,
  Monitor,
  Moon,
  Package,
  Search,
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

interface PlaceProps {
  screen: Exclude<Route['screen'], 'run'>;
  icon: LucideIcon;
  label: string;
}

function Place({ screen, icon: Icon, label }: PlaceProps): ReactNode {
  const here = useRoute().screen === screen;
  return (
    <Link to={{ screen }} className="sidebar-link" aria-current={here ? 'page' : undefined}>
      <Icon />
      {label}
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
        <Place screen="corpus" icon={Library} label="Corpus" />
        <Place screen="record" icon={CircleDot} label="Record" />
        <Place screen="import" icon={FolderInput} label="Import" />
        <Place screen="search" icon={Search} label="New search" />
        <Place screen="profile" icon={Flame} label="Profile" />
        <Place screen="experiment" icon={FlaskConical} label="New experiment" />
      </div>
      <div className="sidebar-group">
        <Place screen="runs" icon={List} label="Runs" />
        <Place screen="compare" icon={ChartLine} label="Compare runs" />
        <Place screen="policy-diff" icon={GitCompareArrows} label="Compare policies" />
        <Place screen="policies" icon={Package} label="Policies" />
      </div>
      <SidebarRuns />
      <div className="sidebar-foot">
        <Place screen="doctor" icon={Stethoscope} label="Toolchain" />
        <ThemeMenu />
      </div>
    </nav>
  );
}
