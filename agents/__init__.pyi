from .training.actor_critic import LaneActorCritic as LaneActorCritic
from .training.policy import PPO_SETTINGS as PPO_SETTINGS
from .training.policy import LanePolicy as LanePolicy
