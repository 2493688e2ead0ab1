import { TriangleAlert } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { Button } from './Button.tsx';
import { EmptyState } from './EmptyState.tsx';
import { errorMessage } from './error-message.ts';

interface Props {
  fallback?: (message: string, retry: () => void) => ReactNode;
  /** The children get another try whenever this changes. */
  resetKey?: unknown;
  onError?: (error: unknown) => void;
  children: ReactNode;
}

interface State {
  message?: string;
  resetKey?: unknown;
}

export class ErrorBoundary extends Component<Props, State> {
  override state: State = {};

  static getDerivedStateFromError(error: unknown): State {
    return { message: errorMessage(error) };
  }

  static getDerivedStateFromProps({ resetKey }: Props, state: State): State | null {
    return Object.is(resetKey, state.resetKey) ? null : { message: undefined, resetKey };
  }

  override componentDidCatch(error: unknown): void {
    this.props.onError?.(error);
  }

  override render(): ReactNode {
    const { message } = this.state;
    if (message === undefined) return this.props.children;

    const retry = (): void => this.setState({ message: undefined });
    if (this.props.fallback) return this.props.fallback(message, retry);
    return (
      <EmptyState
        icon={TriangleAlert}
        title="This could not be shown"
        action={<Button onClick={retry}>Try again</Button>}
      >
        {message}
      </EmptyState>
    );
  }
}
