"""What a commander asks before it buys, and where it puts a building."""

from rts import Array, View


def can_order(me: View, name: str) -> bool:
    """Whether it could build or train a prefab now."""
    return bool(me.can_build(name) if me.prefabs[name].building else me.can_train(name))


def order(me: View, name: str, near: Array | tuple[float, ...]) -> object:
    """Build or train a prefab. A drop-off for other resources than credits goes by the nearest of their fields."""
    prefab = me.prefabs[name]
    if not prefab.building:
        return me.train(name)
    if prefab.dropoff and not prefab.dropoff.accepts("credits"):
        fields = me.fields
        if fields := fields[[prefab.dropoff.accepts(resource) for resource in fields.resource]]:
            near = fields.closest_to(me.start).center
    return me.build(name, near=near)


def lacks_other_resource(me: View, name: str) -> bool:
    """Whether it is short of something besides credits for a prefab or research. Saving credits up would not help."""
    if len(me.resource_names) == 1:
        return False
    price = me.price(name)
    stock = me.resources
    return any(stock[resource] < price[resource] for resource in me.resource_names[1:])
