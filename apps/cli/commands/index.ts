import type { Command } from 'commander';
import { register as access } from './access.ts';
import { register as admission } from './admission.ts';
import { register as agent } from './agent.ts';
import { register as analysis } from './analysis.ts';
import { register as apply } from './apply.ts';
import { register as approvalRule } from './approval-rule.ts';
import { register as change } from './change.ts';
import { register as checks } from './checks.ts';
import { register as cluster } from './cluster.ts';
import { register as config } from './config.ts';
import { register as exportCommand } from './export.ts';
import { register as convert } from './convert.ts';
import { register as guarantee } from './guarantee.ts';
import { register as history } from './history.ts';
import { register as isolate } from './isolate.ts';
import { register as ovn } from './ovn.ts';
import { register as login } from './login.ts';
import { register as operations } from './operations.ts';
import { register as promotion } from './promotion.ts';
import { register as serve } from './serve.ts';
import { register as tenant } from './tenant.ts';
import { register as token } from './token.ts';
import { register as traffic } from './traffic.ts';
import { register as user } from './user.ts';
import { register as webhook } from './webhook.ts';

/** In the order of the help text. Each one loads what it needs inside its action, so that all of them start quickly. */
export const COMMANDS: readonly ((program: Command) => void)[] = [
  analysis,
  checks,
  traffic,
  ovn,
  convert,
  isolate,
  serve,
  cluster,
  change,
  promotion,
  access,
  guarantee,
  approvalRule,
  history,
  exportCommand,
  apply,
  admission,
  agent,
  tenant,
  config,
  token,
  user,
  webhook,
  login,
  operations,
];
