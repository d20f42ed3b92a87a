"""The heat equation on a periodic square, by finite differences on any OpenCL device."""

import numpy as np

import riffle

n, steps, rate = 128, 2000, 0.2  # rate = dt/dx^2
wave = np.sin(2 * np.pi * np.arange(n) / n)
start = np.outer(wave, wave)

context = riffle.Context()
old, new = context.matrix(start), context.zeros((n, n))
step = context.pointwise(
    """real around = u(0, 0, -1, 0) + u(0, 0, 1, 0) + u(0, 0, 0, -1) + u(0, 0, 0, 1);
    next[0] = (1 - 4*rate)*u(0, 0, 0, 0) + rate*around;""",
    u=riffle.shifted(old), next=riffle.out(new), rate=rate, edges="periodic",
)
for _ in range(steps):
    step()
    step.swap(old, new)
    old, new = new, old

time = steps * rate / n**2
error = np.abs(old.read() - start * np.exp(-8 * np.pi**2 * time)).max()
print(f"t = {time:.4f} on {context.device.name}: largest error {error:.1e}")
assert error < 1e-4
