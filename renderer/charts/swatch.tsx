import './charts.css';
import type { ReactNode } from 'react';
import { classes } from '../ui/classes';

export function Swatch({ colour, hollow }: { colour: string; hollow?: boolean }): ReactNode {
  return <span className={classes('swatch', hollow && 'hollow')} style={{ color: colour }} />;
}
