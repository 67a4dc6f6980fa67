import type { ReactNode } from 'react';
import { classes } from './classes';

interface PlainTableProps {
  headers: readonly ReactNode[];
  /** The first cell of each row heads it. */
  rows: readonly (readonly ReactNode[])[];
  /** The other cells are aligned to the right. */
  numeric?: boolean;
  className: string;
}

/** A few rows whose cells may wrap. Any longer list is a `DataTable`. */
export function PlainTable({ headers, rows, numeric, className }: PlainTableProps): ReactNode {
  return (
    <table className={classes('plain-table', numeric && 'numbers', className)}>
      <thead>
        <tr>
          {headers.map((header, index) => (
            <th key={index} scope="col">
              {header}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([heading, ...cells], row) => (
          <tr key={row}>
            <th scope="row">{heading}</th>
            {cells.map((cell, column) => (
              <td key={column}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
