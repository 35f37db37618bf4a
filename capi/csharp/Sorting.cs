using System.Collections.Generic;
using System.Linq;

namespace Railod;

/// <summary>One car's parts, sorted for any settings. It holds a copy of their triangles.</summary>
public sealed unsafe class Sorting : Handle
{
    /// <summary>Sorts a car that is on railod's axes, unless a convention says otherwise.</summary>
    public Sorting(IEnumerable<Part> parts, Convention? convention = null)
    {
        using var pins = new Pins();
        var raw = parts.Select(part => part.Pin(pins)).ToArray();
        var given = convention.GetValueOrDefault();
        Native.railod_sorting_create(pins.Hold(raw), (nuint)raw.Length, convention.HasValue ? &given : null, out handle).Check();
    }

    /// <summary>The middle of the car's body.</summary>
    public Vec3 Centre
    {
        get
        {
            Native.railod_sorting_centre(this, out var centre).Check();
            return centre;
        }
    }

    /// <summary>Each part's tag, in the order given.</summary>
    public Tag[] Tags(Settings settings) => Lists.Read<Tag>((items, capacity, count) =>
    {
        var copy = settings;
        return Native.railod_sorting_tags(this, &copy, items, capacity, count);
    });

    /// <summary>Each part's class, and the reason for it.</summary>
    public string[] Reasons(Settings settings) => Utf8.ReadLines((text, capacity, count) =>
    {
        var copy = settings;
        return Native.railod_sorting_reasons(this, &copy, text, capacity, count);
    });

    /// <summary>What looks wrong with the car, such as its axes or units.</summary>
    public string[] Messages() => Utf8.ReadLines((text, capacity, count) => Native.railod_sorting_messages(this, text, capacity, count));

    /// <summary>One of the car's stand-ins, on the host's axes and with its winding.</summary>
    public Mesh StandIn(StandIn kind)
    {
        Native.railod_sorting_stand_in(this, kind, out var made).Check();
        return new Mesh(made);
    }
}
