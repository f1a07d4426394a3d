import { Controller, Param, Query } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import { z } from 'zod';
import { Me, type Page, pageOf, PageQuery, Role, User } from '#contracts';
import { type Identity, Context, Identified, type RequestContext, Route } from '../api/index.ts';
import { RemoveUser, RevokeRole } from './commands/revoke.ts';
import { ListUsers } from './queries.ts';
import { meView } from './views.ts';

@Controller()
export class UsersController {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
  ) {}

  @Route('GET /me', { summary: 'Who you are, and what you may do', allow: 'signed-in', returns: Me })
  getMe(@Identified() identity: Identity): Me {
    return meView(identity);
  }

  @Route('GET /users', { summary: 'List users', allow: 'read-all', query: PageQuery, returns: pageOf(User) })
  listUsers(@Query() query: PageQuery): Promise<Page<User>> {
    return this.queries.execute(new ListUsers({ query }));
  }

  @Route('DELETE /users/:user/roles/:role', {
    summary: 'Take a role from a user, ending its tokens and sessions',
    allow: 'administer',
    params: z.object({ role: Role }),
  })
  revokeRole(
    @Context() context: RequestContext,
    @Param('user') user: string,
    @Param('role') role: Role,
  ): Promise<void> {
    return this.commands.execute(new RevokeRole(context, { user, role }));
  }

  @Route('DELETE /users/:user', { summary: 'Remove a user, with their roles, tokens and tenants', allow: 'administer' })
  removeUser(@Context() context: RequestContext, @Param('user') user: string): Promise<void> {
    return this.commands.execute(new RemoveUser(context, { user }));
  }
}
