import { Button } from '@patternfly/react-core';
import { type ReactNode, useState } from 'react';
import { api, type Schemas } from '../../api/client.ts';
import { useCommand } from '../../api/queries.ts';
import { useCluster } from '../../api/session.ts';
import { Copyable } from '../../ui/copyable.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { CheckField } from '../../ui/forms.tsx';
import { Failure } from '../../ui/states.tsx';
import { ImportEffects, removesSomething } from './import-effects.tsx';
import { ManifestPicker, pathOf, textOf } from './manifest-picker.tsx';

const INVENTORY =
  'namespaces,nodes,pods,services,serviceaccounts,endpointslices,deployments,statefulsets,daemonsets,cronjobs';
const DECLARED =
  'routes,ingresses,servicemonitors,podmonitors,validatingwebhookconfigurations,mutatingwebhookconfigurations,apiservices';
const NETWORKS = 'userdefinednetworks,clusteruserdefinednetworks';
const POLICIES = 'networkpolicies,adminnetworkpolicies,baselineadminnetworkpolicies,egressfirewalls';
const MAX_MIB = 100;

/** Both ways to give a cluster its inventory: a command, or files from this computer. */
export function Import({ onImported }: { onImported: (outcome: Schemas['FilesImported']) => void }): ReactNode {
  const { name: cluster, counts, hasMerged } = useCluster();
  const [files, setFiles] = useState<File[]>([]);
  const mayAdopt = !hasMerged;
  const isFirst = counts?.policies === 0;
  // Replacing a starting state must be asked for, each time.
  const [wanted, setWanted] = useState<boolean>();
  const adopt = mayAdopt && (wanted ?? isFirst);
  const [preview, setPreview] = useState<Schemas['FilesImported']>();

  const send = async (dryRun: boolean): Promise<{ data?: Schemas['FilesImported'] }> => {
    if (files.reduce((sum, { size }) => sum + size, 0) > MAX_MIB * 2 ** 20) {
      throw new Error(`These files are larger than ${MAX_MIB} MiB. Use the command, which sends only what is needed.`);
    }
    const sources = await Promise.all(files.map(async (file) => ({ name: pathOf(file), content: await textOf(file) })));
    const body = { files: sources, adopt, dryRun };
    return api.POST('/clusters/{cluster}/import', { params: { path: { cluster } }, body });
  };
  const upload = useCommand(
    () => send(false),
    (outcome) => {
      setPreview(undefined);
      setWanted(undefined);
      onImported(outcome);
    },
  );
  const check = useCommand(
    () => send(true),
    (outcome) => {
      const replacesPolicies = adopt && !isFirst;
      if (outcome.changed && (replacesPolicies || removesSomething(outcome))) setPreview(outcome);
      else upload.mutate();
    },
  );
  const isPending = check.isPending || upload.isPending;

  const command = [
    `tierline login ${location.origin}`,
    `oc get -A -o json ${INVENTORY},${DECLARED},${NETWORKS}${adopt ? `,${POLICIES}` : ''} > cluster.json`,
    `tierline cluster import ${cluster} -f cluster.json${adopt ? ' --adopt' : ''}`,
  ];
  return (
    <>
      {mayAdopt && (
        <CheckField
          label={`Adopt the cluster’s policies as ${isFirst ? 'the' : 'a new'} starting state`}
          help="They are taken as they are, findings and all. That is possible until a change has merged."
          value={adopt}
          onChange={setWanted}
        />
      )}
      <h3>
        <strong>From a terminal</strong>
      </h3>
      <Copyable label="The import commands" text={command.join('\n')} />
      <h3>
        <strong>Or upload manifests</strong>
      </h3>
      <p className="tl-muted">
        YAML or JSON, such as that cluster.json. The files go to the server whole, and it keeps only what a policy can
        see.
      </p>
      <ManifestPicker onChoose={setFiles} />
      <div>
        <Button
          isDisabled={files.length === 0 || isPending}
          isLoading={isPending}
          onClick={() => {
            upload.reset();
            check.mutate();
          }}
        >
          Import
        </Button>
      </div>
      {preview ? (
        <Dialog
          danger
          wide
          title={`Replace the ${adopt && !isFirst ? 'starting state' : 'inventory'} of ${cluster}?`}
          description={`Nothing has been imported yet. ${adopt && !isFirst ? 'The policies in these files would replace the present ones without review, and go to the export.' : 'This is what it would do.'}`}
          confirm="Replace"
          command={upload}
          onClose={() => setPreview(undefined)}
        >
          <ImportEffects outcome={preview} />
        </Dialog>
      ) : (
        <Failure error={check.error ?? upload.error} />
      )}
    </>
  );
}
