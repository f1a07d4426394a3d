import { Module } from '@nestjs/common';
import { AnalysisModule } from '../../core/analysis/analysis.module.ts';
import { ChangesModule } from '../changes/changes.module.ts';
import { EnforcementsModule } from '../enforcement/enforcements.ts';
import { AdvancePromotions } from './advance.job.ts';
import { DeleteOrderHandler, SetOrderHandler } from './commands/orders.ts';
import { PromoteChangeHandler } from './commands/promote-change.ts';
import { SteerPromotionHandler } from './commands/steer-promotion.ts';
import { Promoter } from './promoter.ts';
import { PromotionsController } from './promotions.controller.ts';
import { PromotionsProjection } from './promotions.projection.ts';
import { GetPromotionHandler } from './queries/get-promotion.ts';
import { ListDifferencesHandler } from './queries/list-differences.ts';
import { ListPromotionsHandler } from './queries/list-promotions.ts';
import { Survey } from './survey.ts';

@Module({
  imports: [AnalysisModule, ChangesModule, EnforcementsModule],
  controllers: [PromotionsController],
  providers: [
    PromotionsProjection,
    Promoter,
    Survey,
    AdvancePromotions,
    PromoteChangeHandler,
    SteerPromotionHandler,
    SetOrderHandler,
    DeleteOrderHandler,
    GetPromotionHandler,
    ListPromotionsHandler,
    ListDifferencesHandler,
  ],
})
export class PromotionsModule {}
