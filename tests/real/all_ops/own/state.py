"""Ops on variables, tables, queues and other resources."""

import re

import numpy as np
import tensorflow as tf

from tests.real.all_ops.own.graphs import inputs_of, op, values, variable

X, ROWS = values(3, 4), values(2, 4)
FLOATS = {"dtype": tf.float32}
# Each other input of an optimiser is a variable or a small rate.
OF_A_STEP = {"indices": [2, 0], "global_step": 3, "lr_power": -0.5, "use_nesterov": False}


def optimisers():
    for name in filter(re.compile("(Resource)?(Sparse)?Apply").match, dir(tf.raw_ops)):
        gradient = ROWS if "Sparse" in name else X + 1
        given = OF_A_STEP | {"grad": gradient, "delta": gradient}
        inputs = [
            # The mean of the squares must exceed the square of the mean.
            variable(X / 9 if each.name == "mg" else X, is_resource=not each.is_ref)
            if each.is_ref or each.type == tf.resource.as_datatype_enum
            else given.get(each.name, 0.1 + index / 20)
            for index, each in enumerate(inputs_of(name))
        ]
        yield op[name](*inputs)


def variables():
    for name in ("Div", "Max", "Min", "Mul", "Sub", "Update"):
        yield op[f"Scatter{name}"](variable(X), [2, 0], ROWS)
    for name in ("Max", "Min"):
        yield op[f"ResourceScatterNd{name}"](variable(X, is_resource=True), [[2], [0]], ROWS)
    yield op.StridedSliceAssign(variable(X), [0], [3], [2], ROWS)
    yield op.CountUpTo(variable(1), limit=5)
    yield op.DebugGradientRefIdentity(variable(X))
    yield op.RefSelect(1, [variable(X), variable(X + 1)])
    yield op.RefMerge([op.RefSwitch(variable(X), True)[1]])[0]
    yield op.SdcaShrinkL1([variable(X)], l1=0.2, l2=1.0)
    yield op.NegTrain(
        variable(X), variable(X), [0], [1], 0.1, vocab_count=[1] * 3, num_negative_samples=0
    )
    [handle] = op._VarHandlesOp(
        containers=[""], shared_names=["v"], N=1, dtypes=[tf.float32], shapes=[X.shape]
    )
    read = op._ReadVariablesOp([handle], dtypes=[tf.float32])
    yield [
        op.AssignVariableOp(handle, X),
        op.DisableCopyOnRead(handle),
        read,
        op.DestroyResourceOp(handle),
    ]
    for name in ("SdcaOptimizer", "SdcaOptimizerV2"):
        examples = [[0]], [[0]], [[1.0]], [X[:1]], [1.0], [1.0]
        weights = [[0]], [[0.5]], [X[0]], np.zeros((1, 4), np.float32)
        loss = {"loss_type": "squared_loss", "l1": 0.0, "l2": 1.0}
        yield op[name](*examples, *weights, num_loss_partitions=1, num_inner_iterations=1, **loss)


def generators():
    def state():
        return variable(np.int64([1, 2, 3]), is_resource=True)

    philox, shape = 1, [2, 3]
    for name in ("StandardNormalV2", "TruncatedNormal", "Uniform"):
        yield op[f"Stateful{name}"](state(), philox, shape)
    yield op.StatefulUniformFullInt(state(), philox, shape, dtype=tf.int64)
    yield op.StatefulUniformInt(state(), philox, shape, np.int64(0), np.int64(100))
    yield op.StatefulRandomBinomial(state(), philox, shape, 10.0, 0.5, dtype=tf.float32)
    yield op.RngSkip(state(), philox, 5)
    yield op.RngReadAndSkip(state(), philox, 5)


def tensor_arrays():
    for version in ("", "V2"):

        def call(name, *inputs, version=version, **attrs):
            return op[f"TensorArray{name}{version}"](*inputs, **attrs)

        array = call("", 3, **FLOATS)
        yield (
            call("Read", array, 1, call("Write", array, 1, X, 0.0), **FLOATS),
            call("Size", array, 0.0),
        )
        yield call("Gather", array, [1, 2], call("Scatter", array, [2, 0, 1], X, 0.0), **FLOATS)
        yield call("Concat", array, call("Split", array, X, [1, 1, 1], 0.0), **FLOATS)
        yield call("Grad", array, 0.0, source="x").op
        yield call("Close", array)
    array = op.TensorArray(3, **FLOATS)
    yield op.TensorArrayPack(array, op.TensorArrayUnpack(array, X, 0.0), **FLOATS)
    # Nothing sets the value of a flow.
    yield op.TensorArrayGradWithShape(*op.TensorArrayV3(3, **FLOATS), [2], source="x")[0].op


def tables():
    keys, numbers = np.int64([4, 7]), values(2)
    types = {"key_dtype": tf.int64, "value_dtype": tf.float32}
    table = op.HashTable(**types)
    yield [op.InitializeTable(table, keys, numbers), op.LookupTableFind(table, keys[::-1], 0.0)]
    table = op.HashTableV2(**types)
    yield [op.InitializeTableV2(table, keys, numbers), op.LookupTableSizeV2(table)]
    table = op.MutableHashTable(**types)
    yield [
        op.LookupTableImport(table, keys[:1], numbers[:1]),
        op.LookupTableExport(table, Tkeys=tf.int64, Tvalues=tf.float32),
        op.LookupTableInsert(table, keys, numbers),
        op.LookupTableSize(table),
    ]
    yield op.LookupTableSize(op.MutableHashTableOfTensors(value_shape=[2], **types))
    yield op.LookupTableSizeV2(op.AnonymousMutableHashTable(**types))
    yield op.LookupTableSizeV2(op.AnonymousMutableHashTableOfTensors(value_shape=[2], **types))
    yield op.LookupTableSizeV2(op.AnonymousMutableDenseHashTable(*keys, value_dtype=tf.float32))


def queues():
    types = {"component_types": [tf.float32]}
    for name, more in [("FIFO", {}), ("PaddingFIFO", {}), ("RandomShuffle", {"seed": 1})]:
        queue = op[f"{name}Queue"](shapes=[[4]], **types, **more)
        yield [
            op.QueueEnqueue(queue, [ROWS[0]]),
            op.QueueEnqueueMany(queue, [X]),
            op.QueueDequeue(queue, **types),
            op.QueueDequeueMany(queue, 2, **types),
            op.QueueClose(queue),
            (op.QueueIsClosed(queue), op.QueueSize(queue)),
            op.QueueDequeueUpTo(queue, 2, **types),
        ]
    yield op.QueueSize(op.PriorityQueue(shapes=[[4]], **types))
    queue = op.FIFOQueueV2(**types)
    yield op.QueueIsClosedV2(queue), op.QueueSize(op.FakeQueue(queue))
    sums = op.ConditionalAccumulator(shape=X.shape, **FLOATS)
    yield [op.AccumulatorApplyGradient(sums, 0, X), op.AccumulatorTakeGradient(sums, 1, **FLOATS)]


def maps():
    for kind in ("Map", "OrderedMap"):

        def call(name, *inputs, kind=kind):
            return op[kind + name](*inputs, dtypes=[tf.float32], shared_name="map")

        yield [
            call("Stage", 5, [0], [X]),
            (call("Peek", 5, [0]), call("Size"), call("IncompleteSize")),
            call("Unstage", 5, [0]),
            call("Stage", 6, [0], [ROWS]),
            call("UnstageNoKey", [0]),
            call("Clear"),
        ]
    yield op.GetSessionHandleV2(X)


def collectives():
    """Of a group with one member."""
    group, sums = (
        {"group_size": 1, "group_key": 1, "instance_key": 1},
        {"merge_op": "Add", "final_op": "Id"},
    )
    yield op.CollectiveReduce(X, subdiv_offsets=[0], **group, **sums)
    yield op.CollectiveGather(X, shape=X.shape, **group)
    yield op.CollectiveReduceV2(X, *group.values(), [], **sums)
    yield op.CollectiveGatherV2(X, *group.values(), [])
    yield op.CollectiveAssignGroupV2([[0]], 0, 1)
