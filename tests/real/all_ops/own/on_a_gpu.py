"""Ops that other cases have only on the CPU or in other types. These ask for a GPU."""

import tensorflow as tf

from tests.real.all_ops.own.graphs import op, values, variable

X = values(3, 4)
# They stay on the host, where these datasets leave their elements.
TEXTS = {"output_types": [tf.string], "output_shapes": [[]]}


def tensors():
    with tf.device("/GPU:0"):
        yield op.BatchMatMulV3(X, X, adj_y=True, Tout=tf.float32)
        yield op.ConjugateTranspose(X, [1, 0])
        yield op.OptionalHasValue(op.OptionalFromValue([X]))
        optional = op.OptionalFromValue([X])
        twice = op.AddN([optional, op.ZerosLike(optional), optional])
        yield op.OptionalGetValue(twice, output_types=[tf.float32], output_shapes=[X.shape])


def variables():
    with tf.device("/GPU:0"):
        yield op.ResourceGatherNd(variable(X, is_resource=True), [[2], [0]], dtype=tf.float32)
        yield op.ScatterNdMax(variable(X), [[2], [0]], values(2, 4))
        yield op.Identity(op.RefIdentity(variable(X)))
        yield op.GetSessionHandle(X).op


def queues():
    with tf.device("/GPU:0"):
        queue = op.FIFOQueueV2(component_types=[tf.float32])
        yield [op.QueueEnqueueV2(queue, [X]), op.QueueSizeV2(queue), op.QueueIsClosedV2(queue)]


def datasets():
    with tf.device("/GPU:0"):
        one = op.TensorDataset(["a"], output_shapes=[[]])
        plain = op.UnwrapDatasetVariant(op.WrapDatasetVariant(one))
        with_options = op.OptionsDataset(one, serialized_options="", **TEXTS)
        yield op.GetOptions(with_options).op
        for name, getter, dataset in [
            ("AnonymousIterator", "IteratorGetNext", plain),
            ("AnonymousIteratorV2", "IteratorGetNextSync", op.SleepDataset(one, 1, **TEXTS)),
            ("AnonymousIteratorV3", "IteratorGetNext", op.FinalizeDataset(with_options, **TEXTS)),
            (
                "AnonymousIteratorV3",
                "IteratorGetNext",
                op.ExperimentalSleepDataset(one, 1, **TEXTS),
            ),
        ]:
            iterator, *deleter = tf.nest.flatten(op[name](**TEXTS))
            with tf.control_dependencies([op.MakeIterator(dataset, iterator)]):
                value = op[getter](iterator, **TEXTS)
            with tf.control_dependencies(value):
                yield value, [op.DeleteIterator(iterator, each) for each in deleter]
