namespace Railod;

/// <summary>Chooses and clusters lights for one camera.</summary>
public sealed unsafe class Selector : Handle
{
    private readonly Listing<Chosen> chosen = new Listing<Chosen>();
    private readonly Listing<PreparedLight> prepared = new Listing<PreparedLight>();

    /// <summary>A selector that has seen no frame.</summary>
    public Selector() => Native.railod_selector_create(out handle).Check();

    /// <summary>After <see cref="Cluster"/>, where each cluster's lights start among the indices, and where the last ends.</summary>
    public Listing<uint> ClusterOffsets { get; } = new Listing<uint>();

    /// <summary>After <see cref="Cluster"/>, places among the chosen lights.</summary>
    public Listing<uint> ClusterIndices { get; } = new Listing<uint>();

    /// <summary>
    /// Chooses among the first <paramref name="count"/> lights, which are relative to the camera.
    /// Each of <paramref name="states"/> starts as 0, and is kept with its light between frames.
    /// </summary>
    public Listing<Chosen> Choose(Budget budget, Frustum frustum, float dt, Light[] lights, uint[] states, int count)
    {
        Lists.Covering(states, count, nameof(states));
        nuint length = Lists.Covering(lights, count, nameof(lights)), written;
        fixed (Light* from = lights)
        fixed (uint* kept = states)
        fixed (Chosen* into = chosen.Reserve(count))
            Native.railod_selector_choose(this, &budget, &frustum, dt, from, kept, length, into, length, &written).Check();
        chosen.Count = (int)written;
        return chosen;
    }

    /// <summary>The lights last chosen, in the same order, ready for a shader.</summary>
    public Listing<PreparedLight> Lights() => prepared.Fill(this, (selector, items, capacity, count) => Native.railod_selector_lights(selector, items, capacity, count));

    /// <summary>Lists those lights by cluster. Slices are finest from <paramref name="nearest"/> on.</summary>
    public Clusters Cluster(uint across, uint down, uint slices, float nearest)
    {
        for (var grid = new Clusters(); ;)
        {
            Status status;
            uint[] offsets = ClusterOffsets.Reserve((int)grid.OffsetCount), indices = ClusterIndices.Reserve((int)grid.IndexCount);
            fixed (uint* starts = offsets, places = indices)
                status = Native.railod_selector_cluster(this, across, down, slices, nearest, starts, (nuint)offsets.Length, places, (nuint)indices.Length, out grid);
            if (status == Status.ShortBuffer) continue;
            status.Check();
            (ClusterOffsets.Count, ClusterIndices.Count) = ((int)grid.OffsetCount, (int)grid.IndexCount);
            return grid;
        }
    }
}
