// Writes connections as each recorder would.
export interface End {
  readonly address: string;
  readonly port: number;
  /** As `namespace/name`, for the formats that name their ends. */
  readonly pod?: string;
  readonly owner?: string;
  readonly service?: string;
}

export interface Conversation {
  readonly client: End;
  readonly server: End;
  /** What the client dialled, where that was a Service. */
  readonly via?: End;
  readonly protocol: 'TCP' | 'UDP' | 'SCTP';
  readonly time: number;
  readonly dropped?: boolean;
  /** The recording began after the handshake. */
  readonly midway?: boolean;
}

export const NOON = Date.parse('2027-01-31T12:00:00Z');
const iso = (time: number) => new Date(time).toISOString();

/** For `10.128.0.10:40000`. */
export function end(socket: string): End {
  const colon = socket.lastIndexOf(':');
  return { address: socket.slice(0, colon), port: Number(socket.slice(colon + 1)) };
}

export function aclLine(from: End, to: End, options: any = {}): string {
  const { protocol = 'TCP', time = NOON, flags = 'syn' } = options;
  const { name = 'NP:shop:web:Ingress:0', verdict = 'allow', direction = 'to' } = options;
  const packet = from.address.includes(':')
    ? `6,vlan_tci=0x0000,ipv6_src=${from.address},ipv6_dst=${to.address},ipv6_label=0x00000`
    : `,vlan_tci=0x0000,dl_src=0a:58:00:00:00:01,dl_dst=0a:58:00:00:00:02,nw_src=${from.address},nw_dst=${to.address}`;
  return (
    `${iso(time)}|00007|acl_log(ovn_pinctrl0)|INFO|name="${name}", verdict=${verdict}, severity=info, direction=${direction}-lport: ` +
    `${protocol.toLowerCase()}${packet},nw_tos=0,nw_ecn=0,nw_ttl=64,nw_frag=no,tp_src=${from.port},tp_dst=${to.port}` +
    (protocol === 'TCP' ? `,tcp_flags=${flags}` : '')
  );
}

function aclLines({ client, server, protocol, time, dropped, midway }: Conversation): string[] {
  return [midway ? 'psh|ack' : 'syn', dropped ? 'syn' : 'ack'].flatMap((flags, i) => {
    const packet = { protocol, flags, time: time + 1000 * i };
    return [
      aclLine(client, server, { ...packet, name: 'NP:a:b:Egress:0', direction: 'from' }),
      aclLine(client, server, { ...packet, name: 'ANP:tenants:Ingress:1', verdict: 'pass' }),
      aclLine(client, server, dropped ? { ...packet, name: 'NP:a:Ingress', verdict: 'drop' } : packet),
    ];
  });
}

export function netObservFlow(from: End, to: End, { protocol = 'TCP', time = NOON, ...more }: any = {}): object {
  const side = (prefix: string, { address, port, pod, owner, service }: End) => {
    const [namespace, name] = (pod ?? service)?.split('/') ?? [];
    const identity = name && {
      [`${prefix}K8S_Type`]: pod ? 'Pod' : 'Service',
      [`${prefix}K8S_Namespace`]: namespace,
      [`${prefix}K8S_Name`]: name,
      [`${prefix}K8S_OwnerName`]: owner ?? name,
    };
    return { [`${prefix}Addr`]: address, [`${prefix}Port`]: port, ...identity };
  };
  return {
    ...side('Src', from),
    ...side('Dst', to),
    Proto: { TCP: 6, UDP: 17, SCTP: 132 }[protocol],
    Etype: from.address.includes(':') ? 34_525 : 2048,
    TimeFlowStartMs: time,
    TimeFlowEndMs: time,
    ...more,
  };
}

function netObservFlows({ client, server, via, protocol, time, dropped, midway }: Conversation): object[] {
  const flags = (first: unknown) => (protocol === 'TCP' ? { Flags: midway ? 16 : first } : {});
  const request = { protocol, time, ...flags(2) };
  const reply = { protocol, time: time + 1000, ...flags(['SYN_ACK', 'ACK']) };
  return [via ?? server, server].flatMap((to, i) => [
    netObservFlow(client, to, request),
    netObservFlow(client, to, { ...request, Duplicate: true }),
    dropped
      ? netObservFlow(client, to, {
          ...request,
          time: time + 1000,
          ...(i > 0 && { PktDropLatestDropCause: 'OVS_DROP_LAST_ACTION' }),
        })
      : netObservFlow(to, client, reply),
  ]);
}

export function hubbleFlow(from: End, to: End, { protocol = 'TCP', time = NOON, flags, ...more }: any = {}): object {
  const endpoint = ({ pod }: End) => (pod ? { namespace: pod.split('/')[0], pod_name: pod.split('/')[1] } : {});
  const flow = {
    time: iso(time),
    verdict: 'FORWARDED',
    IP: { source: from.address, destination: to.address },
    l4: { [protocol]: { source_port: from.port, destination_port: to.port, ...(protocol === 'TCP' && { flags }) } },
    source: endpoint(from),
    destination: endpoint(to),
    ...more,
  };
  return { flow, node_name: 'worker', time: iso(time) };
}

function hubbleFlows({ client, server, protocol, time, dropped, midway }: Conversation): object[] {
  const request = { protocol, time, flags: midway ? { ACK: true } : { SYN: true } };
  const later = { ...request, time: time + 1000 };
  return [
    hubbleFlow(client, server, { ...request, trace_observation_point: 'TO_OVERLAY' }),
    ...(dropped
      ? [hubbleFlow(client, server, { ...later, verdict: 'DROPPED', drop_reason_desc: 'POLICY_DENIED' })]
      : [
          hubbleFlow(client, server, { ...request, is_reply: false, trace_observation_point: 'TO_ENDPOINT' }),
          hubbleFlow(client, server, { ...request, Type: 'L7', l7: { http: { headers: [{ value: 'secret {' }] } } }),
          hubbleFlow(server, client, { ...later, flags: { ...request.flags, ACK: true }, is_reply: true }),
        ]),
  ];
}

const LABELS = /K8S_(Namespace|OwnerName|Type)$/;

/** Loki keeps some fields as labels, and leaves them out of the line. */
export function lokiReply(records: readonly (object | string)[]): object {
  const result = records.map((record) => {
    const fields = typeof record === 'string' ? [] : Object.entries(record);
    const line = JSON.stringify(Object.fromEntries(fields.filter(([key]) => !LABELS.test(key))));
    const stream = Object.fromEntries(fields.filter(([key]) => LABELS.test(key)));
    return { stream, values: [[`${NOON}000000`, typeof record === 'string' ? record : line]] };
  });
  return { status: 'success', data: { resultType: 'streams', result } };
}

const json = (record: unknown) => JSON.stringify(record);
const otlp = (line: string) => ({ resourceLogs: [{ scopeLogs: [{ logRecords: [{ body: { stringValue: line } }] }] }] });

/** Each form of file: the records of a connection, and how some records become a piece of the file. */
export const FORMS: Record<string, [(conversation: Conversation) => any[], (records: any[]) => string]> = {
  'ACL log': [aclLines, (lines) => lines.join('\n')],
  'ACL log of several nodes': [aclLines, (lines) => lines.map((line) => `worker-1 ${line}`).join('\r\n')],
  'ACL log in syslog': [
    aclLines,
    (lines) => lines.map((line) => `<134>Jan 31 12:00:00 worker ovn[7]: ${line}`).join('\n'),
  ],
  'ACL log in cluster logging': [
    aclLines,
    (lines) => lines.map((message) => json({ message, log_source: 'ovn' })).join('\n'),
  ],
  'ACL log in OTLP': [aclLines, (lines) => lines.map((line) => JSON.stringify(otlp(line), null, 2)).join('\n')],
  'ACL log in Loki': [aclLines, (lines) => json(lokiReply(lines.map((message) => json({ message }))))],
  'NetObserv lines': [netObservFlows, (flows) => flows.map(json).join('\n')],
  'NetObserv CLI text': [netObservFlows, (flows) => flows.map((flow) => `${json(flow)},`).join('\n')],
  'NetObserv CLI array': [netObservFlows, json],
  'NetObserv indented array': [netObservFlows, (flows) => JSON.stringify(flows, null, '\t')],
  'NetObserv in Loki': [netObservFlows, (flows) => JSON.stringify(lokiReply(flows), null, 2)],
  Hubble: [hubbleFlows, (flows) => flows.map(json).join('\n')],
  'Hubble, bare': [hubbleFlows, (flows) => flows.map(({ flow }) => json(flow)).join('\n')],
};

/** Lines that are unreadable. */
export const DAMAGE = [
  'error: connection reset by peer',
  '{"SrcAddr":"10.128.0.5","DstAd',
  '{"flow":{"verdict":"FORWARDED",',
  '{"unrelated":true}',
  '{nonsense}',
  aclLine(end('10.128.0.5:40000'), end('10.128.0.7:8080')).replace(/80,tcp_flags=syn$/, ''),
];
