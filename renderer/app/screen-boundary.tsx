import { Component, type ReactNode } from 'react';
import { ErrorNotice } from '../ui/notice';
import { Screen } from '../ui/screen';

/** Keeps the rest of the window usable when one screen throws. */
export class ScreenBoundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <Screen title="This screen failed" subtitle="Your runs are not affected.">
        <ErrorNotice error={this.state.error} onRetry={() => this.setState({ error: undefined })} />
      </Screen>
    );
  }
}
