// The renderer gets the learners from the workbench as it starts.
import { describeLearners } from '../../electron/training/folder/config-schema';
import { fillCatalogues } from '../../renderer/experiment/catalogue';

fillCatalogues(describeLearners());
