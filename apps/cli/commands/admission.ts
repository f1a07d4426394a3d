import { type Command, InvalidArgumentError } from 'commander';
import type { AdmissionOptions, NamespaceOwner } from '../apply/admission-policy.ts';
import { examples, outputOption, repeatable } from '../terminal/options.ts';

export function register(program: Command): void {
  program
    .command('admission-policy')
    .description('Print a ValidatingAdmissionPolicy that lets only the GitOps account and named owners write policies')
    .requiredOption('--gitops <user>', 'the Kubernetes user that applies the export; repeatable', users)
    .option(
      '--owner <user>',
      'another that may write any policy; repeatable, and a last * stands for any ending',
      users,
    )
    .option('--owner-in <namespace=user>', 'the same, in that namespace only; either may end in *', namespaceOwners)
    .option(
      '--emergency-group <group>',
      'whose members may write too, marked in the audit log',
      group,
      'tierline:emergency',
    )
    .option('--warn', 'warn of other writes and mark them in the audit log, but let them through')
    .addOption(outputOption())
    .addHelpText(
      'after',
      examples(
        'admission-policy --gitops system:serviceaccount:argocd:argocd-application-controller --warn | kubectl apply -f -',
        "admission-policy --gitops deployer --owner-in 'openshift-*=system:serviceaccount:openshift-*'",
      ),
    )
    .action(async (options: AdmissionOptions) =>
      (await import('../apply/admission-policy.ts')).printAdmissionPolicy(options),
    );
}

function user(value: string): string {
  if (!/^[^*\s\p{Cc}][^*\p{Cc}]*\*?$/u.test(value))
    throw new InvalidArgumentError('Write a user, such as system:serviceaccount:NAMESPACE:NAME. A * can only end it.');
  return value;
}

function users(value: string, earlier?: readonly string[]): string[] {
  return repeatable(user(value), earlier);
}

function namespaceOwners(value: string, earlier: readonly NamespaceOwner[] = []): NamespaceOwner[] {
  const [, namespace, name] = /^([a-z\d][-a-z\d]*\*?|\*)=(.+)$/.exec(value) ?? [];
  if (!namespace || !name) throw new InvalidArgumentError('Write NAMESPACE=USER.');
  return [...earlier, { namespace, user: user(name) }];
}

function group(value: string): string {
  if (!/^[^*\s\p{Cc}][^*\p{Cc}]*$/u.test(value)) throw new InvalidArgumentError('Write the name of one group.');
  if (/^system:((un)?authenticated|serviceaccounts$)/.test(value))
    throw new InvalidArgumentError('That group would let nearly everyone in.');
  return value;
}
