namespace Railod;

public partial struct Vec2
{
    /// <summary>From its two numbers.</summary>
    public Vec2(double x, double y) => (X, Y) = ((float)x, (float)y);
}

public partial struct Vec3
{
    /// <summary>From its three numbers. Subtract the camera's position before they are rounded.</summary>
    public Vec3(double x, double y, double z) => (X, Y, Z) = ((float)x, (float)y, (float)z);

    /// <summary>This linear colour, in sRGB.</summary>
    public Srgb ToSrgb() => Native.railod_linear_to_srgb(this);
}

public partial struct Vec4
{
    /// <summary>From its four numbers.</summary>
    public Vec4(float x, float y, float z, float w) => (X, Y, Z, W) = (x, y, z, w);

    /// <summary>The first three.</summary>
    public Vec3 Xyz => new Vec3(X, Y, Z);
}

public partial struct Srgb
{
    /// <summary>From its bytes.</summary>
    public Srgb(byte red, byte green, byte blue, byte alpha = 255) => (Red, Green, Blue, Alpha) = (red, green, blue, alpha);

    /// <summary>The linear colour, with alpha in <c>W</c>.</summary>
    public Vec4 ToLinear() => Native.railod_srgb_to_linear(this);
}

public partial struct Placement
{
    /// <summary>At a position, and turned by a quaternion if one is given.</summary>
    public Placement(double x, double y, double z, Vec4 rotation = default) => (Origin, Rotation) = (new Position { X = x, Y = y, Z = z }, rotation);
}
