import type { LearnerName } from '../../shared/run-config';
import { credit } from './credit';
import { es } from './es';
import type { Learner } from './learner';
import { ppo } from './ppo';

export const learners: Record<LearnerName, Learner> = { credit, es, ppo };
