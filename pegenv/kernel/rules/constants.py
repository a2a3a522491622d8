"""The fixed numbers of the rules. Lengths are in sub-units, times in ticks. A change alters every game."""

PHYSICS = 2  # The newest version of the rules. Games that were begun under version 1 go on under it.

PIXEL = 100  # Sub-units. Fine enough that truncation is invisible, coarse enough for 64-bit products.
ONE = 65536  # 1.0 in unit vectors, `rail_t` and `power`.
COEFFICIENT_ONE = 256  # 1.0 in restitution and grip.

MUZZLE_INSET = 3000  # From the launch side, and from both ends of the rail.
VOLLEY_INTERVAL = 8
VOLLEY_SPREAD = 3  # Degrees.

SAMPLE_SPACING = 150  # Along a cast. Well under CRUSH_DEPTH, or free flight could crush a ball.
CRUSH_DEPTH = 400  # Without it, balls squeeze through sharp wedges.
PUSH_OUT = 2  # Beyond the surface, so that truncation cannot leave the ball touching.
SEAM_DEPTH = 12  # Rounding can leave one piece of a straight wall this far proud of the next.
SEAM_COSINE = 63303  # Of ONE: 15 degrees. An end that is so proud turns the smallest ball's normal by 13.
SKEW_ALLOWED = 3  # Rounding puts a ball that is square to a sloping side less far along it.
COOLDOWN = 5  # A ball that rattles against a peg would otherwise wear it down at once.
SPEED_PER_DAMAGE = 700

DRAG_SCALE = 16384  # Drag starts late in a ball's life and grows with age, so that lively balls settle.
RATE_ONE = 2048  # The rate at which it grows for a life of BALL_LIFE: by 1 a tick.
BALL_LIFE = 960  # A board's default.
MAX_BALL_LIFE = 10_000
STILL_RADIUS = 1500  # A ball that stays this near one point is still.
NUDGE_AFTER = 42
NUDGE_SPEED = 150
EXPIRE_AFTER = 120

FLAT_COSINE = 64540  # Of ONE: a surface within 10 degrees of level can hold a ball.
PERCH_LAPSE = 20  # A resting ball hops, so contact may lapse this long.
BLOW_UP_AFTER = 60
RAMP_SINE = 256  # Of ONE. Rounding tilts a level surface's normal by less.
ROLLING_RADIUS = 100  # A ball that goes this far on a ramp is not at rest.

MAX_WAIT = 30_000
MAX_MOVER_SPEED = 200

# For `stuck = "clear"`. A ball that has sunk no lower at so many checks in a row is rocking in a bowl.
FIRST_CHECK = 80
CHECK_INTERVAL = 40
ROCKING_AFTER = 3
HOLDING_GAP = 500  # A marked peg this near under a stuck ball holds it.

ORANGE_VALUE = 40
MONEY_VALUE = 25
MAX_COMBO = 10
MAX_STREAK = 6
MAX_EARNED = 1000  # Balls that a player's scores give back. A hole pays for ever, and a game must end.
CLEAN_BONUS = 1500
CATCH_BONUS = 100
