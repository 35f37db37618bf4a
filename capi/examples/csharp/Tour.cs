// Takes each piece in turn, and prints what ../tour/main.rs does: Tour TRAIN_FOLDER MESH_FILE
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using Railod;

static class Tour
{
    const int Cars = 5;
    const float Dt = 1f / 64, Fov = 0.75f;

    static long Milli(float value) => (long)((double)value * 1000);

    static void Main(string[] args)
    {
        var preset = Settings.ReadOptions(Encoding.UTF8.GetBytes("[quality]\nlevelOfDetail = performance\n"), out _);
        var settings = Settings.Of(preset);
        Console.WriteLine($"preset {(int)preset}");
        using var cfg = new LodCfg(File.ReadAllBytes(Path.Combine(args[0], "lod.cfg")));

        var ladders = Enumerable.Range(0, Cars).Select(car => ReadLadder(settings, cfg, car)).ToArray();
        var tags = Sort(settings, cfg, ladders[0], new Game.Car(0, args[0], args[1]));
        RunFleet(ladders);
        HideScenery(settings);
        ChooseLights(Ranking.Nearest);
        ChooseLights(Ranking.Contribution);
        RunWorld(settings, args[0]);

        Checks.TrainDetailFollowsTheLadder(settings, cfg, ladders[0], tags, new Game.Car(0, args[0], args[1]));
        Checks.AFrameAllocatesNothing(settings, cfg, new Game.Car(0, args[0], args[1]));
        Checks.SlipsThrow(settings);
    }

    static Ladder ReadLadder(Settings settings, LodCfg cfg, int car)
    {
        var ladder = new Ladder(settings, cfg.Levels(car), cfg.Switches(car));
        foreach (var rung in ladder.Rungs())
            Console.WriteLine($"car {car} level {(int)rung.Kind} from {Milli(rung.Start)} [{(rung.Source < 0 ? "" : cfg.Model(car, rung.Source))}]");
        return ladder;
    }

    static Tag[] Sort(Settings settings, LodCfg cfg, Ladder ladder, Game.Car car)
    {
        var detail = new TrainDetail();
        using var sorting = new Sorting(car.Nodes.Select(node => detail.PartOf(node, cfg)));
        var tags = sorting.Tags(settings);
        foreach (var tag in tags)
            Console.WriteLine("part drawn " + string.Concat(ladder.Rungs().Select((_, level) => ladder.Draws(level, tag) ? 'y' : 'n')));
        foreach (var kind in new[] { StandIn.Box, StandIn.DarkBox })
        {
            using var mesh = sorting.StandIn(kind);
            var (vertices, indices) = (mesh.Vertices(), mesh.Indices());
            Console.WriteLine($"box of {indices.Length / 3} triangles, sum {indices.Sum(at => Milli(vertices[at].Position.Y) + Milli(vertices[at].Color.X))}");
        }
        return tags;
    }

    static void RunFleet(Ladder[] ladders)
    {
        using var fleet = new Fleet();
        long reports = 0, ticks = 0, covered = 0;
        foreach (var ladder in ladders) fleet.Add(ladder);
        for (int step = 0; step < 3200; step++)
        {
            for (int car = 0; car < Cars; car++) fleet.Offset(car) = new Vec3(3, 0, 2 * (1600 - Math.Abs(step - 1600)) + 20 * car);
            foreach (var frame in fleet.Update(Dt, Fov))
            {
                var (from, to) = ladders[frame.Car].Dither(frame, new Tag(Piece.StandIn));
                (reports, covered) = (reports + 1, covered + Milli(to - from));
                if (frame.ChangedFrom >= 0) Console.WriteLine($"step {step} car {frame.Car} from {frame.ChangedFrom} to {frame.Level}");
            }
            foreach (var frame in fleet.Frames()) ticks += frame.Animate ? 1 : 0;
        }
        Console.WriteLine($"{reports} reports, {ticks} ticks, stand-ins covered {covered}");
    }

    static void HideScenery(Settings settings)
    {
        var (posts, states, shares) = (new SceneryObject[1], new uint[1], new float[1]);
        long sum = 0;
        for (int step = 0; step < 600; step++)
        {
            posts[0] = new SceneryObject { Offset = new Vec3(0, 0, step), Radius = 0.75f };
            Scenery.Update(settings, new SceneryView { VerticalFov = Fov, Height = 720 }, Dt, posts, states, shares, 1);
            sum += Milli(shares[0]);
        }
        Console.WriteLine($"scenery {sum}");
    }

    public static Light Lamp(float z, float radius, float lumens) =>
        new Light { Position = new Vec3(0, 0, z), Radius = radius, Lumens = lumens, Color = new Vec3(1, 1, 1) };

    static void ChooseLights(Ranking ranking)
    {
        var lights = Enumerable.Range(2, 4).Select(z => Lamp(z, 10, 5)).Append(Lamp(60, 70, 4000)).ToArray();
        var frustum = new Frustum { VerticalFov = Fov, Aspect = 1.5f, Distance = 500 };
        using var selector = new Selector();
        long bits = 0, peaks = 0;
        foreach (var chosen in selector.Choose(new Budget { Slots = 4, Ranking = ranking }, frustum, Dt, lights, new uint[5], 5)) bits |= 1L << chosen.Index;
        foreach (var light in selector.Lights()) peaks += Milli(light.Peak);
        selector.Cluster(8, 4, 8, 4);
        Console.WriteLine($"lights {bits}, peaks {peaks}, listed {selector.ClusterIndices.Count}");
    }

    /// <summary>The world's files come through this, as an archive's would. "mounted" stands for the train folder.</summary>
    sealed class Mounted : IFiles
    {
        public string Folder;

        string Real(string path) => path.StartsWith("mounted") ? Folder + path.Substring(7) : "";

        public byte[] Read(string path) => File.ReadAllBytes(Real(path));

        public IEnumerable<string> List(string folder) =>
            Directory.Exists(Real(folder)) ? Directory.GetFileSystemEntries(Real(folder)).Select(Path.GetFileName) : null;
    }

    static void RunWorld(Settings settings, string folder)
    {
        using var depot = new Depot(settings, new Mounted { Folder = folder });
        using var loaded = depot.Train("mounted");
        using var world = new World(settings);
        using var speed = new Variable("speed");
        Placement Nose(int z) => new Placement(4, 0, z, new Vec4(0, 1, 0, 0));
        var (train, list, changes) = (world.Add(loaded, Nose(10)), new DrawList(), 0);
        world.Set(train, speed, 20);
        world.Look(new Camera { Placement = new Placement(0, 2, 0), VerticalFov = Fov, Size = new Size { Width = 1280, Height = 720 } });
        for (int step = 0; step < 800; step++)
        {
            world.Place(train, Nose(10 + step));
            Upload(world, world.Update(Dt));
            world.Draw(list);
            if (step % 100 == 0) Print(list);
            changes += list.Changes.Count;
        }
        Console.WriteLine($"{changes} changes");
    }

    static void Upload(World world, Listing<Upload> uploads)
    {
        int shapes = 0, vertices = 0, bytes = 0;
        foreach (var due in uploads)
            if (due.Kind == UploadKind.UploadShape)
                using (var mesh = world.Shape(due.Id)) (shapes, vertices) = (shapes + 1, vertices + mesh.Vertices().Length);
            else if (due.Kind == UploadKind.UploadTexture)
                using (var texture = world.Texture(due.Id)) bytes += texture.Bytes().Length;
        if (uploads.Count > 0) Console.WriteLine($"{shapes} shapes, {vertices} vertices, {bytes} texture bytes");
    }

    static void Print(DrawList list)
    {
        long drawn = 0, depths = 0;
        foreach (var batch in list.Batches) drawn += batch.IndexCount * batch.InstanceCount;
        foreach (var instance in list.Instances) depths += Milli(instance.Position.Z);
        Console.WriteLine($"{list.Summary.Cars} cars, {list.Summary.Triangles} triangles, {drawn} indices, depths {depths}, " +
            $"{list.Poses.Count} poses, {list.Panes.Count} panes, {list.Sprites.Count} sprites, {list.Lights.Count} lights");
    }
}
