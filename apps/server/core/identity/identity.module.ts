import { Module } from '@nestjs/common';
import { Authenticator } from './authenticator.ts';
import { EditGroupsHandler } from './commands/edit-groups.ts';
import { IssueTokenHandler } from './commands/issue-token.ts';
import { RemoveUserHandler, RevokeRoleHandler, RevokeTokenHandler } from './commands/revoke.ts';
import { ListTokensHandler, ListUsersHandler } from './queries.ts';
import { SignOnHandler } from './sign-in/sign-on.ts';
import { FirstAdmin } from './first-admin.ts';
import { IdentityProjection } from './identity.projection.ts';
import { Cookies } from './sign-in/cookies.ts';
import { IdentityProvider } from './sign-in/identity-provider.ts';
import { OidcController } from './sign-in/oidc.controller.ts';
import { SessionController } from './sign-in/session.controller.ts';
import { Sessions } from './sign-in/sessions.ts';
import { TokensController } from './tokens.controller.ts';
import { UsersController } from './users.controller.ts';

@Module({
  controllers: [UsersController, TokensController, SessionController, OidcController],
  providers: [
    IssueTokenHandler,
    RevokeTokenHandler,
    RevokeRoleHandler,
    RemoveUserHandler,
    EditGroupsHandler,
    SignOnHandler,
    ListTokensHandler,
    ListUsersHandler,
    IdentityProjection,
    FirstAdmin,
    Authenticator,
    Sessions,
    Cookies,
    IdentityProvider,
  ],
  exports: [Authenticator, Sessions, Cookies],
})
export class IdentityModule {}
