"""The contract's cases in which one compilation serves many sizes, or must not."""

import tensorflow as tf

from tests.real.contract.control_flow import signs
from tests.real.contract.recorder import record, v1, whole

TABLE = whole(300, 32)


def case(name, function, shapes):
    """Each item of `shapes` has those of one run's inputs. All results are whole numbers."""
    with tf.Graph().as_default() as graph:
        fed = [v1.placeholder(tf.float32, None, f"x{i}") for i in range(len(shapes[0]))]
        tf.negative(-function(*fed), "y")
    runs = [({f"x{i}:0": whole(*shape) for i, shape in enumerate(each)}, "y:0") for each in shapes]
    record(f"open sizes: {name}", graph, runs)


def encoder(x):
    """Positions, three layers on one input, heads, a causal mask, and a sum over the tokens."""
    batch, length = tf.shape(x)[0], tf.shape(x)[1]
    x += tf.gather(TABLE, tf.range(length)) + tf.constant(TABLE)[1 : length + 1]

    def heads():
        flat = tf.reshape(x, [-1, 32]) @ signs(32, 32) + whole(32)
        split = tf.reshape(tf.nn.relu6(flat), [batch, length, 2, 16])
        return tf.transpose(split, [0, 2, 1, 3])

    scores = tf.matmul(heads(), heads(), transpose_b=True)
    scores *= tf.linalg.band_part(tf.ones([length, length]), -1, 0)
    mixed = (scores - tf.reduce_max(scores, -1, keepdims=True)) @ heads()
    joined = tf.reshape(tf.transpose(mixed, [0, 2, 1, 3]), [batch, length, 32])
    return tf.reduce_sum(joined, 1)


def copies(x):
    length = tf.shape(x)[1]
    turned = x[:, length - 2 :: -2] * 2
    padded = tf.pad(turned, [[0, 0], [length // 3, 40 - length], [0, 0]])
    return tf.concat([padded, tf.slice(x, [0, length // 2, 0], [-1, -1, -1]), x[:, :7]], 1)


def open_sizes():
    lengths = [30, 41, 50, 33, 64, 47, 32, 70, 29, 35]
    case("an encoder", encoder, [[(1, length, 32)] for length in lengths])
    sizes = [(2, 5), (3, 7), (4, 4), (1, 6), (5, 1), (2, 0), (2, 16), (3, 100), (2, 9), (6, 2)]
    case("an encoder at its edges", encoder, [[(*each, 32)] for each in sizes])
    case("copies", copies, [[(2, length, 3)] for length in (9, 12, 20, 15, 7, 3, 1, 40, 41, 10)])
    case(
        "a length as a number",
        lambda x: x * tf.cast(tf.size(x) % 3, tf.float32) + tf.cast(tf.size(x) // 10, tf.float32),
        [[(length,)] for length in (4, 7, 10, 5, 13, 26, 8)],
    )
    case(
        "an axis that follows from a length",
        lambda x: tf.reduce_sum(x, tf.shape(x)[0] % 2),
        [[(length, length)] for length in (4, 6, 5, 8, 7, 9, 10)],
    )
    pairs = [(4, 4), (6, 6), (7, 7), (5, 1), (1, 5), (5, 6), (8, 8)]
    case("lengths that were equal", tf.multiply, [[(3, a), (3, b)] for a, b in pairs])
    case(
        "lengths that were equal in a product",
        lambda a, b: tf.matmul(a, b, transpose_b=True),
        [[(a, 3), (b, 3)] for a, b in pairs],
    )
    case("ranks", lambda x: x * x, [[shape] for shape in [(2,), (3,), (3, 2), (4,), (), (5, 2)]])
    case(
        "a reshape that some lengths fail",
        lambda x: tf.reduce_sum(tf.reshape(x, [-1, 4]), 1),
        [[(length,)] for length in (8, 12, 16, 18, 20, 3)],
    )


FAMILIES = (open_sizes,)
