namespace Railod;

/// <summary>Everything that one view draws in one frame, relative to its camera. Keep one for each view.</summary>
public sealed unsafe class DrawList
{
    /// <summary>The sky, the fog, the clusters and some counts.</summary>
    public Summary Summary { get; private set; }

    /// <summary>The draws, in order.</summary>
    public Listing<Batch> Batches { get; } = new Listing<Batch>();

    /// <summary>A route's background, to draw behind everything.</summary>
    public Listing<Batch> Backdrop { get; } = new Listing<Batch>();

    /// <summary>Near glass, from the farthest. A host that draws it leaves out each batch's <see cref="Batch.InPanes"/>.</summary>
    public Listing<Pane> Panes { get; } = new Listing<Pane>();

    /// <summary>What the batches and panes refer to.</summary>
    public Listing<Instance> Instances { get; } = new Listing<Instance>();

    /// <summary>What the instances refer to.</summary>
    public Listing<Pose> Poses { get; } = new Listing<Pose>();

    /// <summary>Distant lamps and lens flares.</summary>
    public Listing<Sprite> Sprites { get; } = new Listing<Sprite>();

    /// <summary>The lights within the budget.</summary>
    public Listing<PreparedLight> Lights { get; } = new Listing<PreparedLight>();

    /// <summary>For each light, the id of the texture that it projects, or 0.</summary>
    public Listing<ulong> Beams { get; } = new Listing<ulong>();

    /// <summary>Where each cluster's lights start among the indices, and where the last ends.</summary>
    public Listing<uint> ClusterOffsets { get; } = new Listing<uint>();

    /// <summary>Places among the lights.</summary>
    public Listing<uint> ClusterIndices { get; } = new Listing<uint>();

    /// <summary>The level changes that began in this frame.</summary>
    public Listing<Change> Changes { get; } = new Listing<Change>();

    internal void Fill(World world, ViewId view)
    {
        Native.railod_world_draw(world, view, out var summary).Check();
        Summary = summary;
        var source = (world, view);
        Batches.Fill(source, (from, items, capacity, count) => Native.railod_list_batches(from.world, from.view, items, capacity, count));
        Backdrop.Fill(source, (from, items, capacity, count) => Native.railod_list_backdrop(from.world, from.view, items, capacity, count));
        Panes.Fill(source, (from, items, capacity, count) => Native.railod_list_panes(from.world, from.view, items, capacity, count));
        Instances.Fill(source, (from, items, capacity, count) => Native.railod_list_instances(from.world, from.view, items, capacity, count));
        Poses.Fill(source, (from, items, capacity, count) => Native.railod_list_poses(from.world, from.view, items, capacity, count));
        Sprites.Fill(source, (from, items, capacity, count) => Native.railod_list_sprites(from.world, from.view, items, capacity, count));
        Lights.Fill(source, (from, items, capacity, count) => Native.railod_list_lights(from.world, from.view, items, capacity, count));
        Beams.Fill(source, (from, items, capacity, count) => Native.railod_list_beams(from.world, from.view, items, capacity, count));
        ClusterOffsets.Fill(source, (from, items, capacity, count) => Native.railod_list_cluster_offsets(from.world, from.view, items, capacity, count));
        ClusterIndices.Fill(source, (from, items, capacity, count) => Native.railod_list_cluster_indices(from.world, from.view, items, capacity, count));
        Changes.Fill(source, (from, items, capacity, count) => Native.railod_world_changes(from.world, from.view, items, capacity, count));
    }
}
