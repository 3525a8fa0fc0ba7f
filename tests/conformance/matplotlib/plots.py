"""The limits, ticks, places and results of each kind of plot. Recorded with matplotlib 3.10."""
import matplotlib.pyplot as plt
import numpy as np
from matplotlib import colors, ticker


def flat(value):
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, (list, tuple)):
        return [number for item in value for number in flat(item)]
    return [round(float(value), 4) + 0]


def show(name, *values):
    print(name, *[flat(value) for value in values])


def case(name, draw):
    ax = plt.figure().gca()
    result = draw(ax)
    show(name, ax.get_xlim(), ax.get_ylim(), ax.get_xticks(), ax.get_yticks())
    plt.close()
    return result


x = np.linspace(0, 3, 7)
X, Y = np.meshgrid(x, x[:5])
Z = X * X - 2 * Y
data = np.sin(np.arange(40.0) ** 2) ** 3

case("stem", lambda ax: ax.stem(x, x * x + 1))
case("step", lambda ax: ax.step(x, -x, where="mid"))
case("lines", lambda ax: (ax.hlines([1, 2], 0, [3, 5]), ax.vlines(7, -1, 1)))
case("spans", lambda ax: (ax.plot(x, x), ax.axvspan(4, 5), ax.axhline(-2)))
case("between", lambda ax: ax.fill_between(x, x, 1, where=x > 1.2))
case("stack", lambda ax: ax.stackplot(x, x, x * x))
case("errorbar", lambda ax: ax.errorbar(x, x, [x / 2, x], 0.25, capsize=3))
case("stairs", lambda ax: ax.stairs([1, 3, 2], [0, 1, 2, 5]))
case("patch", lambda ax: (ax.plot(x, x), ax.get_xlim(), ax.get_ylim(), ax.add_patch(plt.Rectangle((2, 2), 9, 9))))
case("image", lambda ax: (ax.plot([-9, 9]), ax.imshow(Z, extent=(0, 2, 1, 3), aspect="auto")))
case("mesh", lambda ax: ax.pcolormesh(X, Y, Z))
case("slanted mesh", lambda ax: ax.pcolormesh(X + Y, Y, Z[1:, 1:]))
case("margins", lambda ax: (ax.plot(x, x), ax.margins(0, 0.5), ax.invert_yaxis()))
case("log", lambda ax: ax.loglog([0.2, 300], [1e-9, 1e9]))
bars = case("barh", lambda ax: ax.barh(["a", "b"], [3, -1], 0.5, left=[1, 0]))
show("bars", [(bar.get_x(), bar.get_y(), bar.get_width(), bar.get_height()) for bar in bars])
heights, edges, bars = case("hist", lambda ax: ax.hist([data, data[:9] + 1], 4, density=True))
show("hist", heights, edges, [bar.get_x() for bar in bars[1]])
show("stacked", case("hist", lambda ax: ax.hist([data, -data], 3, stacked=True, cumulative=True))[0])
show("weights", case("hist", lambda ax: ax.hist(data, [-1, 0, 2], weights=data, histtype="step"))[0])
show("hist2d", *case("hist2d", lambda ax: ax.hist2d(data, data[::-1], 2))[:3])
show("hexbin", np.sort(case("hexbin", lambda ax: ax.hexbin(data, data[::-1], gridsize=4)).get_array()))
box = case("boxplot", lambda ax: ax.boxplot([data, x], showmeans=True))
show("boxplot", *[[line.get_ydata() for line in box[kind]] for kind in ("whiskers", "medians", "fliers", "means")])
case("violin", lambda ax: ax.violinplot([data, x]))
wedges, names, shares = plt.pie([1, 3], explode=[0.1, 0], labels=["a", "b"], autopct="%d%%", startangle=90)
show("pie", [(wedge.center, wedge.theta1, wedge.theta2) for wedge in wedges], [name.get_position() for name in names])
print([share.get_text() for share in shares])
plt.close()
show("levels", case("contour", lambda ax: ax.contour(X, Y, Z)).levels)
show("levels", case("contourf", lambda ax: ax.contourf(Z, 4, extend="max")).levels)
show("line", sorted(case("contour", lambda ax: ax.contour(X, Y, Z, [0.3])).allsegs[0][0].tolist()))

fig, axes = plt.subplots(1, 2, figsize=(12, 6), width_ratios=[2, 1])
bar = fig.colorbar(axes[0].imshow(Z, aspect="auto"), ax=axes, shrink=0.5)
show("places", [ax.get_position().bounds for ax in axes], bar.ax.get_position().y0, bar.ax.get_ylim(), bar.get_ticks())
fig = plt.figure(figsize=(12, 6))
inner = fig.add_gridspec(2, 2, left=0.2, hspace=0.5)[1, :].subgridspec(1, 3, wspace=0)
show("nested", fig.add_subplot(inner[1:]).get_position().bounds)
plt.close("all")

show("viridis", np.round(plt.cm.viridis([0.0, 1.0]) * 255))
for name in ("Reds", "PuOr", "RdBu_r", "jet", "hot", "tab20", "Set1"):
    show(name, np.round(plt.get_cmap(name)([0.0, 0.3, 1.0])[:, :3] * 255 + 1e-6))
blend = colors.LinearSegmentedColormap.from_list("blend", [(0, "r"), (0.25, "#00f8"), (1, "0.5")], 9)
show("blend", blend([-1.0, 0.2, 0.6, np.nan]), blend(3), colors.to_rgba("c", 0.5), colors.to_rgb("C12"))
for norm in (colors.Normalize(1, 9), colors.LogNorm(), colors.PowerNorm(2), colors.TwoSlopeNorm(2), colors.CenteredNorm(),
             colors.SymLogNorm(1), colors.BoundaryNorm([1, 2, 4, 9], 256)):
    show(type(norm).__name__, norm(np.array([0.5, 1.5, 3, 10])))
show("hsv", colors.rgb_to_hsv([[0.2, 0.9, 0.4], [0.5, 0.1, 0.3]]), colors.hsv_to_rgb([0.7, 0.5, 0.8]))
for locator in (ticker.MaxNLocator(4), ticker.MaxNLocator(integer=True, prune="lower"), ticker.MultipleLocator(0.7)):
    show(type(locator).__name__, locator.tick_values(0.3, 2.9))
print(ticker.EngFormatter("Hz")(1500), ticker.StrMethodFormatter("{x:,.1f}")(1234.5))
