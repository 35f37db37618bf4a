namespace Railod;

public sealed unsafe partial class World
{
    private readonly Listing<Upload> uploads = new Listing<Upload>();

    /// <summary>Adds a view.</summary>
    public ViewId Add(ViewOptions options)
    {
        Native.railod_world_add_view(this, &options, out var view).Check();
        return view;
    }

    /// <summary>Removes a view.</summary>
    public void Remove(ViewId view) => Native.railod_world_remove_view(this, view).Check();

    /// <summary>Says where a view's camera is, from the next update on.</summary>
    public void Look(Camera camera, ViewId view = default) => Native.railod_world_look(this, view, &camera).Check();

    /// <summary>Says that a view's camera is about to jump, so that everything settles with no fade.</summary>
    public void Cut(ViewId view = default) => Native.railod_world_cut(this, view).Check();

    /// <summary>Says where along the route a view's camera is. Otherwise the view follows its camera.</summary>
    public void SetTrackPosition(double at, ViewId view = default) => Native.railod_world_set_track_position(this, view, at).Check();

    /// <summary>Moves on by <paramref name="dt"/> real seconds.</summary>
    /// <returns>What to free and then to upload before drawing.</returns>
    public Listing<Upload> Update(float dt)
    {
        Native.railod_world_update(this, dt).Check();
        return uploads.Fill(this, (world, items, capacity, count) => Native.railod_world_uploads(world, items, capacity, count));
    }

    /// <summary>A shape to upload.</summary>
    public Mesh Shape(ulong id)
    {
        Native.railod_world_shape(this, id, out var made).Check();
        return new Mesh(made);
    }

    /// <summary>A texture to upload, at its full size.</summary>
    public Texture Texture(ulong id)
    {
        Native.railod_world_texture(this, id, out var made).Check();
        return new Texture(made);
    }

    /// <summary>A car's level and fade in a view.</summary>
    public Frame Level(TrainId train, int car, ViewId view = default)
    {
        Native.railod_world_level(this, view, train, car, out var frame).Check();
        return frame;
    }

    /// <summary>Fills a list with what a view draws as of the last update.</summary>
    public void Draw(DrawList list, ViewId view = default) => list.Fill(this, view);
}
