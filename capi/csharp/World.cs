namespace Railod;

/// <summary>Everything that a simulator draws. It keeps what it is given. The default <see cref="ViewId"/> is the main view.</summary>
public sealed unsafe partial class World : Handle
{
    /// <summary>An empty world on a clear day, with a plain ground.</summary>
    public World(Settings settings) => Native.railod_world_create(&settings, out handle).Check();

    /// <summary>Changes the quality while running.</summary>
    public void SetSettings(Settings settings) => Native.railod_world_set_settings(this, &settings).Check();

    /// <summary>Sets how many lights are drawn, and which.</summary>
    public void SetBudget(Budget budget) => Native.railod_world_set_budget(this, &budget).Check();

    /// <summary>Sets the sky, the ground, the fog and the draw distance.</summary>
    public void SetSurroundings(Surroundings surroundings) => Native.railod_world_set_surroundings(this, &surroundings).Check();

    /// <summary>Draws a route from now on, or none.</summary>
    public void SetRoute(Route? route) => Native.railod_world_set_route(this, route ?? Route.None).Check();

    /// <summary>Adds a scenery object. A signal is never hidden for its size.</summary>
    public ObjectId Add(Prop prop, Placement placement, bool isSignal = false)
    {
        Native.railod_world_add_object(this, prop, &placement, isSignal, out var id).Check();
        return id;
    }

    /// <summary>Moves an object.</summary>
    public void Move(ObjectId id, Placement placement) => Native.railod_world_move_object(this, id, &placement).Check();

    /// <summary>Removes an object.</summary>
    public void Remove(ObjectId id) => Native.railod_world_remove_object(this, id).Check();

    /// <summary>Adds a light. Its own position counts from <paramref name="origin"/>.</summary>
    public LightId Add(Light light, Position origin)
    {
        Native.railod_world_add_light(this, origin, &light, out var id).Check();
        return id;
    }

    /// <summary>Moves, aims, dims or recolours a light. It keeps its place in the budget.</summary>
    public void Change(LightId id, Light light, Position origin) => Native.railod_world_change_light(this, id, origin, &light).Check();

    /// <summary>Removes a light.</summary>
    public void Remove(LightId id) => Native.railod_world_remove_light(this, id).Check();
}
