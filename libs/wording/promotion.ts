// Orders of clusters and promoted changes in words, for the terminal, the audit trail and the pages.

interface Stage {
  readonly cluster: string;
  readonly soak?: string;
  readonly withoutAgent?: boolean;
}

/** Such as `dev (soaks 1h, no agent), then prod`. */
export function stagesWords(stages: readonly Stage[]): string {
  return stages
    .map(({ cluster, soak, withoutAgent }) => {
      const notes = [soak && `soaks ${soak}`, withoutAgent && 'no agent'].filter(Boolean);
      return notes.length > 0 ? `${cluster} (${notes.join(', ')})` : cluster;
    })
    .join(', then ');
}
