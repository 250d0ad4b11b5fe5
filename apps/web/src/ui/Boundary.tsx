import { Component, type ReactNode } from 'react';

interface BoundaryProps {
  /** Drawing is tried again when this changes. */
  resetOn: unknown;
  children: ReactNode;
}

/** Keeps a view that cannot be drawn from taking the user's work down with it. */
export class Boundary extends Component<BoundaryProps, { error: Error | null }> {
  override state: { error: Error | null } = { error: null };

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override componentDidUpdate(before: BoundaryProps) {
    if (this.state.error && before.resetOn !== this.props.resetOn) this.setState({ error: null });
  }

  override render() {
    if (!this.state.error) return this.props.children;
    return (
      <p className="placeholder" role="alert">
        This could not be shown: {this.state.error.message}{' '}
        <button type="button" className="link" onClick={() => location.reload()}>
          Reload the page
        </button>
      </p>
    );
  }
}
