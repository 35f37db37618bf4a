namespace Railod;

/// <summary>One kind of car's levels, from full detail at 0, and what each draws.</summary>
public sealed unsafe class Ladder : Handle
{
    /// <summary>Orders an author's levels, if any, among the tiers.</summary>
    public Ladder(Settings settings, Level[]? levels = null, Switches? switches = null)
    {
        var given = switches.GetValueOrDefault();
        fixed (Level* own = levels)
            Native.railod_ladder_create(&settings, switches.HasValue ? &given : null, own, (nuint)(levels?.Length ?? 0), out handle).Check();
    }

    /// <summary>Its levels, from near to far.</summary>
    public Rung[] Rungs() => Lists.Read<Rung>((items, capacity, count) => Native.railod_ladder_rungs(this, items, capacity, count));

    /// <summary>Whether a level draws a mesh. This is all that a host without fades needs.</summary>
    public bool Draws(int level, Tag tag)
    {
        Native.railod_ladder_draws(this, level, tag, out var isDrawn).Check();
        return isDrawn;
    }

    /// <summary>The pixels that a mesh covers in a frame, fades included.</summary>
    public Dither Dither(Frame frame, Tag tag)
    {
        Native.railod_ladder_dither(this, &frame, tag, out var dither).Check();
        return dither;
    }

    /// <summary>What to multiply one of the car's lights by in a frame, from 0 to 1.</summary>
    public float LightShare(Frame frame, bool isInSaloon)
    {
        Native.railod_ladder_light_share(this, &frame, isInSaloon, out var share).Check();
        return share;
    }
}

public partial struct Tag
{
    /// <summary>For a mesh that was not sorted: a whole piece, or the model of the author's level at <paramref name="source"/>.</summary>
    public Tag(Piece piece, int source = 0) => (Piece, Layer, Source) = (piece, Layer.Body, source);

    /// <summary>For the mesh that <see cref="Sorting.StandIn"/> makes of this kind.</summary>
    public Tag(StandIn kind) : this(kind == StandIn.DarkBox ? Piece.DarkBox : Piece.StandIn) { }
}

public partial struct Dither
{
    /// <summary>Whether it covers any pixel.</summary>
    public readonly bool IsDrawn => From < To;

    /// <summary>Its two ends.</summary>
    public readonly void Deconstruct(out float from, out float to) => (from, to) = (From, To);
}
