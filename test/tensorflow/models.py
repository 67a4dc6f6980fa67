"""Policies of the shapes that ml-compiler-opt trains, with random weights, through TensorFlow's own converter.

models.py make FOLDER    reads FOLDER/PROBLEM.json, and writes a policy folder for each model
models.py decide FOLDER  adds TensorFlow's decisions to each FOLDER/MODEL/asked*.json
"""
import hashlib
import json
import pathlib
import sys

import numpy as np
import tensorflow as tf

TYPES = {'int64_t': tf.int64, 'float': tf.float32}
STEP_INPUTS = {'discount': tf.float32, 'reward': tf.float32, 'step_type': tf.int32}
random = np.random.default_rng(0)


def columns(recorded):
    """Each feature's values: a row for each decision."""
    ends = np.cumsum([np.prod(feature['shape']) for feature in recorded['features']])
    parts = np.split(np.array(recorded['observations'], dtype=np.float64), ends[:-1], axis=1)
    return {feature['name']: part for feature, part in zip(recorded['features'], parts)}


def selector_of(name):
    digest = hashlib.md5(name.encode()).digest()
    return np.array([int.from_bytes(half, 'little') for half in (digest[8:], digest[:8])], dtype=np.uint64)


def network(recorded, outputs):
    """Ranks each feature among its quantiles, and gives dense layers the rank, its square and its root."""
    values = {name: column for name, column in columns(recorded).items() if name in recorded['read']}
    shares = np.linspace(0, 1, recorded['quantiles'] + 2)[1:-1]
    boundaries = {name: np.quantile(np.minimum(column, 1e9), shares).astype(np.float32).tolist() for name, column in values.items()}
    width = max(column.shape[1] for column in values.values())
    sizes = [3 * len(values), *recorded['hiddenUnits'], outputs]
    matrices = [random.normal(size=shape).astype(np.float32) / np.float32(shape[0] ** 0.5) for shape in zip(sizes, sizes[1:])]

    def scores(features):
        views = []
        for name, cuts in boundaries.items():
            rank = tf.cast(tf.raw_ops.Bucketize(input=tf.expand_dims(features[name], -1), boundaries=cuts), tf.float32)
            x = tf.reshape(rank / len(cuts), [-1, values[name].shape[1], 1])
            views.append(tf.tile(tf.concat([x, x * x, tf.sqrt(x)], -1), [1, width // values[name].shape[1], 1]))
        x = tf.concat(views, -1)
        for matrix in matrices[:-1]:
            x = tf.nn.relu(x @ matrix)
        return x @ matrices[-1]

    # Centred, so that no one answer is nearly always given.
    centre = np.mean(scores({name: tf.constant(column, tf.float32) for name, column in values.items()}), axis=(0, 1))
    return lambda features: scores(features) - centre


def inliner(recorded):
    scores = network(recorded, 2)
    return lambda features: tf.argmax(scores(features)[:, 0], -1)


def combined(recorded):
    first, second = inliner(recorded), inliner(recorded)

    def decide(features):
        selector = features['model_selector'][0]
        known = tf.reduce_all(tf.equal(selector, np.stack([selector_of('first'), selector_of('second')])), axis=1)
        tf.debugging.Assert(tf.reduce_any(known), [selector])
        is_first = tf.reduce_all(tf.equal(selector, selector_of('first')))
        return tf.cond(is_first, lambda: first(features), lambda: second(features))

    return decide


def evictor(recorded):
    scores = network(recorded, 1)
    return lambda features: tf.argmax(tf.where(features['mask'] > 0, scores(features)[..., 0], tf.float32.min), -1)


def prioritizer(recorded):
    scores = network(recorded, 1)
    return lambda features: tf.floor(tf.maximum(0.0, 100 + 50 * scores(features)[:, 0, 0]))


def unsupported(_recorded):
    return lambda features: tf.cast(tf.linalg.det(tf.reshape(tf.cast(features['callee_users'], tf.float32), [1, 1, 1])) < 2, tf.int64)


MODELS = {
    'bucketized': ('inlining', inliner),
    'combined': ('inlining', combined),
    'eviction': ('eviction', evictor),
    'priority': ('priority', prioritizer),
    'unsupported': ('inlining', unsupported),
}


def make(folder):
    for name, (problem, build) in MODELS.items():
        recorded = json.loads((folder / f'{problem}.json').read_text())
        specs = {f['name']: tf.TensorSpec(f['shape'], TYPES[f['type']], f['name']) for f in recorded['features']}
        specs |= {key: tf.TensorSpec([1], dtype, key) for key, dtype in STEP_INPUTS.items()}
        if name == 'combined':
            specs['model_selector'] = tf.TensorSpec([1, 2], tf.uint64, 'model_selector')
        decision, decide = recorded['decision'], build(recorded)
        module = tf.Module()
        # With a variable, the output is named as that of a trained policy is.
        module.step = tf.Variable(0, dtype=tf.int64)
        action = tf.function(lambda features: {decision['name']: decide(features)}, autograph=False)
        state = tf.function(lambda: {'step': module.step + 0}, autograph=False)
        signatures = {'action': action.get_concrete_function(specs), 'get_train_step': state.get_concrete_function()}
        tf.saved_model.save(module, str(folder / name / 'saved'), signatures)

        converter = tf.lite.TFLiteConverter.from_saved_model(str(folder / name / 'saved'))
        converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS]
        converter.allow_custom_ops = True
        (folder / name / 'model.tflite').write_bytes(converter.convert())
        saved = tf.compat.v1.saved_model.load(tf.compat.v1.Session(graph=tf.Graph()), ['serve'], str(folder / name / 'saved'))
        operation, port = saved.signature_def['action'].outputs[decision['name']].name.split(':')
        spec = {'logging_name': decision['name'], 'tensor_spec': {**decision, 'name': operation, 'port': int(port)}}
        (folder / name / 'output_spec.json').write_text(json.dumps([spec]))


def decide(folder):
    for file in sorted(folder.glob('*/asked*.json')):
        asked = json.loads(file.read_text())
        saved = tf.saved_model.load(str(file.parent / 'saved'))
        action = saved.signatures['action']
        count = len(asked['observations'])
        values = columns(asked) | {'model_selector': np.tile(selector_of(asked.get('selector', '')), count)}
        inputs = {
            name: np.reshape(values.get(name, np.zeros(count)), [count, *spec.shape]).astype(spec.dtype.as_numpy_dtype)
            for name, spec in action.structured_input_signature[1].items()
        }
        answers = tf.data.Dataset.from_tensor_slices(inputs).map(lambda one: next(iter(action(**one).values())))
        asked['decisions'] = [answer.item() for answer in answers.as_numpy_iterator()]
        file.write_text(json.dumps(asked))


{'make': make, 'decide': decide}[sys.argv[1]](pathlib.Path(sys.argv[2]))
