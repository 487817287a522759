"""The transition under asynchronous updating, after Blok and Bergersen (Physical Review E 59, 3876, 1999).

In each generation a cell follows the rule with a probability, and otherwise stays as it is. Near 1, a soup still freezes
into sparse ash. Below a critical probability it stays active for good. The order parameter is the steady activity: the
share of cells that differ from two generations before. It should vanish as (critical - probability) ** beta.
"""

import numpy as np

import teem


def main(side: int = 256, generations: int = 20_000) -> None:
    sweep = teem.sweep(
        size=side,
        update_probability="0.84:0.93:0.005",
        seeds=range(1, 5),
        generations=generations,
        every=generations // 200,
        columns=["activity"],
    )
    assert sweep.series is not None
    probabilities = np.unique(sweep["update_probability"])
    # Each probability's series is a row, and its second half is taken for the steady state.
    steady = {
        name: sweep.series[name].reshape(len(probabilities), -1)[:, 100:].mean(axis=1) / side**2
        for name in ("population", "activity")
    }
    print("probability  density  activity")
    for row in zip(probabilities, steady["population"], steady["activity"], strict=True):
        print("{:11.3f}  {:7.4f}  {:8.4f}".format(*row))

    # The critical probability is the one that makes the active side straightest on logarithmic axes.
    is_active = steady["activity"] > steady["activity"][0] / 4
    active = probabilities[is_active]
    fits = []
    for critical in active[-1] + np.arange(1, 300) / 10_000:
        (beta, _), misfit, *_ = np.polyfit(
            np.log(critical - active), np.log(steady["activity"][is_active]), 1, full=True
        )
        fits.append((misfit.sum(), critical, beta))
    _, critical, beta = min(fits)
    print(f"critical probability {critical:.4f}, beta {beta:.2f}")


if __name__ == "__main__":
    main()
