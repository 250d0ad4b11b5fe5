import { equalBytes } from './bytes.ts';
import { type Curve, diffieHellman, type Key, type KeyRing } from './secrets.ts';

/** One value of a key schedule. */
export interface KeyNode {
  label: string;
  /** Where it comes from, or its formula. */
  help: string;
  /** `public`: on the wire, or a hash of messages. `held`: taken from a host. `derived`: computed here, by noble. */
  source: 'public' | 'held' | 'derived';
  inputs: KeyNode[];
  /** `null` if the granted secrets do not lead to it. */
  value: Uint8Array | null;
  /** How a value of several keys divides. */
  parts?: [label: string, length: number][];
  /** How the value compares with the one that the engine kept, or that it sent. */
  check?: { against: 'engine' | 'wire'; agrees: boolean };
}

type Values<T> = { [Index in keyof T]: Uint8Array };

/** Builds the graph of one session's keys. A node comes after its inputs. */
export class Schedule {
  constructor(
    private readonly nodes: KeyNode[],
    readonly granted: KeyRing,
    /** All that the engine kept. It is only compared with, and never opens anything. */
    private readonly kept: KeyRing,
  ) {}

  public(label: string, help: string, value: Uint8Array | null): KeyNode {
    return this.add({ label, help, source: 'public', inputs: [], value });
  }

  held(label: string, help: string, value: Uint8Array | null): KeyNode {
    return this.add({ label, help, source: 'held', inputs: [], value });
  }

  derive<const Inputs extends KeyNode[]>(
    label: string,
    help: string,
    inputs: Inputs,
    compute: (...values: Values<Inputs>) => Uint8Array | null,
  ): KeyNode {
    const values = inputs.map(({ value }) => value);
    const value = values.includes(null) ? null : compute(...(values as Values<Inputs>));
    return this.add({ label, help, source: 'derived', inputs, value });
  }

  /** Diffie-Hellman from the private key of either party, the first's if both are granted. */
  agree(label: string, curve: Curve, ...parties: [Party, Party]): KeyNode {
    const privateKey = ({ share }: Party) => this.granted.one(`${curve} private key`, share);
    const [own, peer] = privateKey(parties[0]) || !privateKey(parties[1]) ? parties : [parties[1], parties[0]];
    const name = curve === 'x25519' ? 'X25519' : 'P-256';
    return this.derive(
      label,
      `${name}(private key, the peer’s public key). The peer gets the same from the other two halves.`,
      [
        this.held(`${own.name} private key`, `The ${name} key that never leaves its host.`, privateKey(own)),
        this.public(`${peer.name} public key`, `The peer’s ${name} key, as it was sent.`, peer.share),
      ],
      (secret, share) => diffieHellman(curve, secret, share),
    );
  }

  /** Compares a node with the engine's secret of that label. If it could not be derived, a granted copy stands in. */
  logged(node: KeyNode, label: string, id: Uint8Array | null): KeyNode {
    const { value } = node;
    const copies: Key[] = this.kept.all(label, id);
    if (value && copies.length > 0)
      node.check = { against: 'engine', agrees: copies.every((copy) => equalBytes(copy.value, value)) };
    const given = value ? null : this.granted.one(label, id);
    return given ? Object.assign(node, { value: given, source: 'held' }) : node;
  }

  /** Compares a node with the value that was sent. */
  sent(node: KeyNode, value: Uint8Array | null): KeyNode {
    if (node.value && value) node.check = { against: 'wire', agrees: equalBytes(node.value, value) };
    return node;
  }

  /** An input that two derivations share is one node. */
  private add(node: KeyNode): KeyNode {
    const same = ({ label, source, value }: KeyNode) =>
      label === node.label &&
      source === node.source &&
      (value && node.value ? equalBytes(value, node.value) : value === node.value);
    const known = node.source === 'derived' ? undefined : this.nodes.find(same);
    if (!known) this.nodes.push(node);
    return known ?? node;
  }
}

export interface Party {
  name: string;
  share: Uint8Array | null;
}
