import { Body, Controller, Param, Query } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import { z } from 'zod';
import { GroupEdit, Me, type Page, pageOf, Role, RoleQuery, User, UserQuery } from '#contracts';
import { type Identity, Context, Identified, type RequestContext, Route } from '../api/index.ts';
import { EditGroups } from './commands/edit-groups.ts';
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

  @Route('GET /users', { summary: 'List users', allow: 'read-all', query: UserQuery, returns: pageOf(User) })
  listUsers(@Query() query: UserQuery): Promise<Page<User>> {
    return this.queries.execute(new ListUsers({ query }));
  }

  @Route('PATCH /users/:user/groups', {
    summary: 'Put a user in groups, or take them out',
    allow: 'administer',
    body: GroupEdit,
  })
  editGroups(@Context() context: RequestContext, @Param('user') user: string, @Body() edit: GroupEdit): Promise<void> {
    return this.commands.execute(new EditGroups(context, { user, edit }));
  }

  @Route('DELETE /users/:user/roles/:role', {
    summary: 'Take a role from a user, ending its tokens and sessions',
    allow: 'administer',
    params: z.object({ role: Role }),
    query: RoleQuery,
  })
  revokeRole(
    @Context() context: RequestContext,
    @Param('user') user: string,
    @Param('role') role: Role,
    @Query('cluster') cluster?: string,
  ): Promise<void> {
    return this.commands.execute(new RevokeRole(context, { user, role, cluster }));
  }

  @Route('DELETE /users/:user', { summary: 'Remove a user, with their roles, tokens and tenants', allow: 'administer' })
  removeUser(@Context() context: RequestContext, @Param('user') user: string): Promise<void> {
    return this.commands.execute(new RemoveUser(context, { user }));
  }
}
