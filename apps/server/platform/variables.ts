import { nearest } from '#manifests';

const PREFIX = 'TIERLINE_';
/** Those of the command line and the build, which often share a shell with the server. */
const OF_OTHER_COMMANDS = ['TIERLINE_SERVER', 'TIERLINE_TOKEN', 'TIERLINE_SKIP_WEB'];
const SERVICE_LINK = /_(?:SERVICE_(?:HOST|PORT(?:_\w+)?)|PORT_\d+_(?:TCP|UDP|SCTP)(?:_PROTO|_PORT|_ADDR)?)$/;

export const WEBHOOK_SECRET = /^TIERLINE_WEBHOOK_SECRET(_[A-Z0-9_]+)?$/;

/** The variables that someone has set to something, with their values trimmed. */
export function givenVariables(environment: NodeJS.ProcessEnv): Record<string, string> {
  return Object.fromEntries(
    Object.entries(environment).flatMap(([name, raw]) => {
      const value = raw?.trim();
      // An empty variable counts as unset, since Compose and Kubernetes pass on optional ones that way.
      return value && !isServiceLink(name, value) ? [[name, value]] : [];
    }),
  );
}

/** Kubernetes sets these in a pod for each Service nearby. One named `tierline` gives TIERLINE_PORT=tcp://10.0.0.1:80. */
function isServiceLink(name: string, value: string): boolean {
  return SERVICE_LINK.test(name) || (name.endsWith('_PORT') && /^(?:tcp|udp|sctp):\/\//.test(value));
}

/** Warnings and not refusals, since a server that has started with such a variable must go on starting. */
export function misspellings(given: readonly string[], settings: readonly string[]): string[] {
  const known = [...settings, ...OF_OTHER_COMMANDS, 'TIERLINE_WEBHOOK_SECRET'];
  const byStem = new Map(known.map((name) => [name.replace(PREFIX, ''), name]));
  return given.flatMap((name) => {
    if (known.includes(name) || WEBHOOK_SECRET.test(name)) return [];
    const upper = name.toUpperCase();
    const isOurs = upper.startsWith(PREFIX);
    const meant = isOurs
      ? byStem.get(nearest(upper.slice(PREFIX.length), byStem.keys()) ?? '')
      : nearest(upper, known, 2);
    // Without the prefix it may be another program's, and is only worth a word if the setting that it is like is unset.
    if (!isOurs && (!meant || given.includes(meant))) return [];
    return `${name} is not a setting, and is ignored.${meant ? ` Did you mean ${meant}?` : ''}`;
  });
}
