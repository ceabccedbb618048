"""Records this sample: four training steps of a small transformer with random weights, of which the blocks are checkpointed."""
import flax.linen as nn
import jax
import jax.numpy as jnp


class Attention(nn.Module):
    @nn.compact
    def __call__(self, x: jax.Array) -> jax.Array:
        query, key, value = jnp.split(nn.Dense(3 * x.shape[-1], name="qkv")(x), 3, axis=-1)
        weights = nn.softmax(query @ key.swapaxes(-1, -2) / x.shape[-1] ** 0.5)
        return nn.Dense(x.shape[-1], name="out")(weights @ value)


class Mlp(nn.Module):
    @nn.compact
    def __call__(self, x: jax.Array) -> jax.Array:
        hidden = nn.gelu(nn.Dense(4 * x.shape[-1], name="up")(x))
        return nn.Dense(x.shape[-1], name="down")(hidden)


class Block(nn.Module):
    @nn.compact
    def __call__(self, x: jax.Array) -> jax.Array:
        x = x + Attention(name="attn")(nn.RMSNorm(name="norm")(x))
        return x + Mlp(name="mlp")(x)


class Model(nn.Module):
    @nn.compact
    def __call__(self, x: jax.Array) -> jax.Array:
        for number in range(2):
            x = nn.remat(Block)(name=f"block{number}")(x)
        return nn.Dense(10, name="head")(x)


@jax.jit
def step(params: dict[str, jax.Array], batch: jax.Array) -> dict[str, jax.Array]:
    gradients = jax.grad(lambda own: jnp.mean(jnp.square(Model().apply(own, batch))))(params)
    with jax.named_scope("sgd"):
        return jax.tree.map(lambda value, gradient: value - 0.01 * gradient, params, gradients)


batch = jax.random.normal(jax.random.key(0), (8, 64, 128))
params = jax.block_until_ready(step(Model().init(jax.random.key(1), batch), batch))
options = jax.profiler.ProfileOptions()
options.python_tracer_level = 0
jax.clear_caches()
params = jax.block_until_ready(step(params, batch))
with jax.profiler.trace("log", profiler_options=options):
    for i in range(4):
        with jax.profiler.StepTraceAnnotation("train", step_num=i):
            params = jax.block_until_ready(step(params, batch))
