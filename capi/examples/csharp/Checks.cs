// What only the C# layer promises.
using System;
using System.Linq;
using Game;
using Railod;

static class Checks
{
    static void Require(bool holds, string what)
    {
        if (!holds) throw new Exception("Not so: " + what);
    }

    public static void TrainDetailFollowsTheLadder(Settings settings, LodCfg cfg, Ladder ladder, Tag[] tags, Car car)
    {
        var (detail, rungs) = (new TrainDetail(), ladder.Rungs());
        string[] added = { "", "DarkBox", "DarkBox", "Lod/Cab.b3d", "Box", "" };
        detail.Add(car, cfg, settings);
        for (int level = 0; level < added.Length; level++)
        {
            car.Middle.Z = rungs[level].Start + 1;
            for (int frame = 0; frame < 60; frame++) detail.Update(default, 1, -1, 1f / 60);
            var own = car.Nodes.Take(tags.Length).Select(node => node.Dither == (0, 1));
            Require(own.SequenceEqual(tags.Select(tag => ladder.Draws(level, tag))), $"level {level} draws its own parts");
            var drawn = car.Nodes.Skip(tags.Length).Where(node => node.Dither.From < node.Dither.To);
            Require(string.Concat(drawn.Select(node => node.Path)) == added[level], $"level {level} adds [{added[level]}]");
        }
    }

    public static void AFrameAllocatesNothing(Settings settings, LodCfg cfg, Car car)
    {
        var (detail, list) = (new TrainDetail(), new DrawList());
        detail.Add(car, cfg, settings);
        using var depot = new Depot(settings);
        using var world = new World(settings);
        using var selector = new Selector();
        using var speed = new Variable("speed");
        var train = world.Add(depot.Train(car.Folder), default);
        var (lights, posts, states, shares) = (new[] { Tour.Lamp(20, 10, 5) }, new SceneryObject[1], new uint[1], new float[1]);

        long Lap()
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int step = 0; step < 400; step++)
            {
                car.Middle.Z = 5 * (200 - Math.Abs(step - 200));
                detail.Update(default, 1, -1, 0.05f);
                Scenery.Update(settings, new SceneryView { VerticalFov = 1, Height = 720 }, 0.05f, posts, states, shares, 1);
                selector.Choose(default, new Frustum { VerticalFov = 1, Aspect = 1, Distance = 100 }, 0.05f, lights, states, 1);
                selector.Lights();
                selector.Cluster(4, 4, 4, 4);
                world.Set(train, speed, step);
                world.Place(train, new Placement(4, 0, 50 + car.Middle.Z));
                world.Look(new Camera { VerticalFov = 1, Size = new Size { Width = 640, Height = 480 } });
                world.Update(0.05f);
                world.Draw(list);
                foreach (var change in list.Changes) world.Level(change.Train, change.Car);
            }
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
        long growing = Lap(), grown = Lap();
        Require(growing > 0, "the runtime counts allocations");
        Require(grown == 0, $"once the lists have grown, frames allocate nothing, where they took {grown} bytes");
    }

    public static void SlipsThrow(Settings settings)
    {
        T Thrown<T>(Action slip) where T : Exception
        {
            try { slip(); } catch (T thrown) { return thrown; }
            throw new Exception($"No {typeof(T).Name} was thrown.");
        }
        using var fleet = new Fleet();
        using var depot = new Depot(settings);
        var ladder = new Ladder(settings);
        ladder.Dispose();
        Thrown<ObjectDisposedException>(() => fleet.Add(ladder));
        Thrown<ArgumentNullException>(() => fleet.Add(null));
        Thrown<ArgumentOutOfRangeException>(() => fleet.Offset(0));
        Thrown<ArgumentException>(() => Scenery.Update(settings, default, 0, new SceneryObject[2], new uint[1], new float[2], 2));
        Require(Thrown<RailodException>(() => fleet.Remove(0)).Status == Status.InvalidArgument && fleet.Count == 0, "a missing car is refused");
        Require(Thrown<RailodException>(() => depot.Train("Zürich.b3d")).Message.Contains("Zürich"), "a missing file is named");
        Require(Thrown<RailodException>(() => new Texture(2, 2, new byte[4])).Message.Contains("2 x 2"), "a short image is refused");
    }
}
