using System;

namespace Railod;

/// <summary>The levels of many cars, numbered from 0, for one camera.</summary>
public sealed unsafe class Fleet : Handle
{
    private readonly Listing<Frame> changes = new Listing<Frame>(), frames = new Listing<Frame>();
    private Vec3[] offsets = new Vec3[8];

    /// <summary>A fleet with no cars.</summary>
    public Fleet() => Native.railod_fleet_create(out handle).Check();

    /// <summary>How many cars it has.</summary>
    public int Count { get; private set; }

    /// <summary>From the camera to the middle of a car. Set it before each update.</summary>
    public ref Vec3 Offset(int car) => ref offsets[(uint)car < Count ? car : throw new ArgumentOutOfRangeException(nameof(car))];

    /// <summary>Adds a car, and returns its number.</summary>
    public int Add(Ladder ladder)
    {
        Native.railod_fleet_add(this, ladder, out var car).Check();
        if (++Count > offsets.Length) Array.Resize(ref offsets, 2 * Count);
        return car;
    }

    /// <summary>Makes a car appear afresh, with no fade: after a cut, or on another ladder.</summary>
    public void Reset(int car, Ladder ladder) => Native.railod_fleet_reset(this, car, ladder).Check();

    /// <summary>Removes a car. The last car takes its number.</summary>
    public void Remove(int car)
    {
        Native.railod_fleet_remove(this, car).Check();
        offsets[car] = offsets[--Count];
    }

    /// <summary>Moves on by <paramref name="dt"/> real seconds. <paramref name="occupied"/> is the car that the camera is in.</summary>
    /// <returns>Only the cars that look otherwise than before: at first sight, at a change of level, and at each step of a fade.</returns>
    public Listing<Frame> Update(float dt, float verticalFov, int occupied = -1)
    {
        nuint count;
        Frame[] room = changes.Reserve(Count);
        Vec3[] given = offsets;
        fixed (Vec3* from = given)
        fixed (Frame* into = room)
            Native.railod_fleet_update(this, from, Lists.Covering(given, Count, nameof(offsets)), verticalFov, occupied, dt, into, (nuint)room.Length, &count).Check();
        changes.Count = (int)count;
        return changes;
    }

    /// <summary>Every car's frame as of the last update, for a host that slows far animations.</summary>
    public Listing<Frame> Frames() => frames.Fill(this, (fleet, items, capacity, count) => Native.railod_fleet_frames(fleet, items, capacity, count));
}
