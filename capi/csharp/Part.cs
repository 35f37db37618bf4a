using System;
using System.Collections.Generic;
using System.Linq;

namespace Railod;

/// <summary>A piece of a host's own car that can be left out on its own.</summary>
public sealed class Part
{
    /// <summary>Its file, from the train folder, or a name such as <c>Coupler_Front</c>. It may be empty.</summary>
    public string Path { get; set; } = "";

    /// <summary>Its triangles, in every state.</summary>
    public List<Surface> Surfaces { get; set; } = new List<Surface>();

    /// <summary>The state that it shows now, or -1.</summary>
    public int Shown { get; set; }

    /// <summary>The exterior, a bogie or a coupler.</summary>
    public Piece Piece { get; set; }

    /// <summary>What <see cref="LodCfg.Listed"/> says of it.</summary>
    public Listed Listed { get; set; }

    /// <summary>Whether it can leave the place where it stands now.</summary>
    public bool Moves { get; set; }

    internal unsafe RawPart Pin(Pins pins) => new RawPart
    {
        Path = pins.Hold(Utf8.Encode(Path)),
        Surfaces = pins.Hold(Surfaces.Select(surface => surface.Pin(pins)).ToArray()),
        SurfaceCount = (nuint)Surfaces.Count,
        Shown = Shown,
        Piece = Piece,
        Listed = Listed,
        Moves = Moves,
    };
}

public partial struct Material
{
    /// <summary>From colours as model files give them.</summary>
    public Material(Srgb color, Srgb emissive = default) : this() => (Color, Emissive) = (color.ToLinear(), emissive.ToLinear().Xyz);
}

/// <summary>Triangles of one material, in the car's space. Surfaces may share their arrays.</summary>
public sealed class Surface
{
    /// <summary>Each vertex's.</summary>
    public Vec3[] Positions { get; set; } = Array.Empty<Vec3>();

    /// <summary>With them, a wrong winding or handedness is refused.</summary>
    public Vec3[]? Normals { get; set; }

    /// <summary>(0, 0) is the top left of the texture.</summary>
    public Vec2[]? Uvs { get; set; }

    /// <summary>Three for each triangle.</summary>
    public int[] Indices { get; set; } = Array.Empty<int>();

    /// <summary>How it looks. The default is plain white.</summary>
    public Material Material { get; set; } = new Material(new Srgb(255, 255, 255));

    /// <summary>It tells glass from paint, and gives the stand-in its colours.</summary>
    public Texture? Texture { get; set; }

    /// <summary>The texture in the dark, if that is another.</summary>
    public Texture? NightTexture { get; set; }

    /// <summary>Which of its part's looks it belongs to, from 0.</summary>
    public int State { get; set; }

    internal unsafe RawSurface Pin(Pins pins)
    {
        if (Normals != null) Lists.Covering(Normals, Positions.Length, nameof(Normals));
        if (Uvs != null) Lists.Covering(Uvs, Positions.Length, nameof(Uvs));
        return new RawSurface
        {
            Positions = new RawFloats { Numbers = (float*)pins.Hold(Positions) },
            Normals = new RawFloats { Numbers = (float*)pins.Hold(Normals) },
            Uvs = new RawFloats { Numbers = (float*)pins.Hold(Uvs) },
            VertexCount = (nuint)Positions.Length,
            Indices = (uint*)pins.Hold(Indices),
            IndexCount = (nuint)Indices.Length,
            Texture = pins.Hold(Texture),
            NightTexture = pins.Hold(NightTexture),
            Material = Material,
            State = checked((ushort)State),
        };
    }
}
