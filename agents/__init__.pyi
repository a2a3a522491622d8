from .training.actor_critic import LaneActorCritic as LaneActorCritic
from .training.actor_critic import PreviewActorCritic as PreviewActorCritic
from .training.policy import PPO_SETTINGS as PPO_SETTINGS
from .training.policy import PREVIEW_PPO_SETTINGS as PREVIEW_PPO_SETTINGS
from .training.policy import LanePolicy as LanePolicy
from .training.policy import PreviewPolicy as PreviewPolicy
