import type { Requirement } from '#manifests';
import { ascending } from '../memo.ts';

/** The value of a label that is not there. No label can hold it. */
export const ABSENT = '\0';

/** An immutable set of strings: those that are listed, or all but those. */
export class Values {
  static readonly ANY = new Values(new Set(), false);
  #key?: string;

  private constructor(
    private readonly members: ReadonlySet<string>,
    readonly isFinite: boolean,
  ) {}

  static of(...values: readonly string[]): Values {
    return new Values(new Set(values), true);
  }

  static allBut(...values: readonly string[]): Values {
    return new Values(new Set(values), false);
  }

  static meeting(requirement: Requirement): Values {
    switch (requirement.operator) {
      case 'In':
        return new Values(new Set(requirement.values), true);
      case 'NotIn':
        return new Values(new Set(requirement.values), false);
      case 'Exists':
        return Values.allBut(ABSENT);
      case 'DoesNotExist':
        return Values.of(ABSENT);
    }
  }

  /** Sorted: the members of a finite set, and what any other leaves out. */
  get listed(): string[] {
    return [...this.members].sort(ascending);
  }

  get isEmpty(): boolean {
    return this.isFinite && this.members.size === 0;
  }

  /** Equal for equal sets. */
  get key(): string {
    return (this.#key ??= JSON.stringify([this.isFinite, this.listed]));
  }

  has(value: string): boolean {
    return this.members.has(value) === this.isFinite;
  }

  and(other: Values): Values {
    if (this.isFinite) return new Values(new Set([...this.members].filter((value) => other.has(value))), true);
    return other.isFinite ? other.and(this) : new Values(new Set([...this.members, ...other.members]), false);
  }

  or(other: Values): Values {
    return this.complement().minus(other).complement();
  }

  minus(other: Values): Values {
    return this.and(other.complement());
  }

  intersects(other: Values): boolean {
    if (!this.isFinite) return !other.isFinite || other.intersects(this);
    for (const value of this.members) if (other.has(value)) return true;
    return false;
  }

  covers(other: Values): boolean {
    return this === other || !other.intersects(this.complement());
  }

  private complement(): Values {
    return new Values(this.members, !this.isFinite);
  }
}
