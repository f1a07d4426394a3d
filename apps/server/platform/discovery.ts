import { Injectable, type Type } from '@nestjs/common';
import type { DiscoveryService } from '@nestjs/core';

/** Lets features offer the runtime a kind of provider, with no central list of them. */
export class ProviderKind<T> {
  private readonly classes = new Set<unknown>();

  readonly decorator = (): ((target: Type<T>) => void) => (target) => {
    Injectable()(target);
    this.classes.add(target);
  };

  /** Call it only once the application has been created: before that, the instances are hollow. */
  instances(discovery: DiscoveryService): T[] {
    const instances = new Set(discovery.getProviders().map(({ instance }) => instance as object | undefined));
    return [...instances].filter((instance) => this.classes.has(instance?.constructor)) as T[];
  }
}

export function requireDistinctNames<T extends { readonly name: string }>(kind: string, providers: T[]): T[] {
  const twin = providers.find(({ name }, index) => providers.findIndex((other) => other.name === name) !== index);
  if (twin) throw new Error(`Two providers are the ${kind} "${twin.name}".`);
  return providers;
}
