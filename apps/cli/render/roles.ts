import type { Token } from '#contracts';

export function roleWords({ role, cluster, clusters }: Pick<Token, 'role' | 'cluster' | 'clusters'>): string {
  const where = cluster ?? clusters?.join(', ');
  return where ? `${role} of ${where}` : role;
}
