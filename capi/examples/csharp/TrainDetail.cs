using System.Collections.Generic;
using System.Linq;
using Game;
using Railod;

sealed class TrainDetail
{
    readonly Fleet fleet = new();
    readonly List<(Car Car, Ladder Ladder, List<(Node Node, Tag Tag)> Tags)> cars = new();
    readonly Dictionary<Image, Texture> textures = new();

    public void Add(Car car, LodCfg cfg, Settings settings)
    {
        using var sorting = new Sorting(car.Nodes.Select(node => PartOf(node, cfg)));
        var tags = car.Nodes.Zip(sorting.Tags(settings), (node, tag) => (node, tag)).ToList();
        foreach (var kind in new[] { StandIn.Box, StandIn.DarkBox })
        {
            using var mesh = sorting.StandIn(kind);
            var corners = mesh.Vertices().Select(v => new[] { v.Position.X, v.Position.Y, v.Position.Z, v.ColorByDay.X, v.ColorByDay.Y, v.ColorByDay.Z });
            tags.Add((car.Add(kind.ToString(), corners, mesh.Indices()), new Tag(kind)));
        }
        var levels = cfg.Levels(car.Index);
        for (int i = 0; i < levels.Length; i++)
            if (levels[i].Content != Content.Model) continue;
            else if (car.Load(cfg.Model(car.Index, i)) is Node model) tags.Add((model, new Tag(Piece.Model, i)));
            else levels[i].Content = Content.StandIn;
        cars.Add((car, new Ladder(settings, levels, cfg.Switches(car.Index)), tags));
        fleet.Add(cars.Last().Ladder);
    }

    public void Update((double X, double Y, double Z) eye, float fov, int occupied, float dt)
    {
        for (int i = 0; i < cars.Count; i++)
            fleet.Offset(i) = new Vec3(cars[i].Car.Middle.X - eye.X, cars[i].Car.Middle.Y - eye.Y, cars[i].Car.Middle.Z - eye.Z);
        foreach (var frame in fleet.Update(dt, fov, occupied))
            foreach (var (node, tag) in cars[frame.Car].Tags)
                (node.Dither.From, node.Dither.To) = cars[frame.Car].Ladder.Dither(frame, tag);
    }

    public Part PartOf(Node node, LodCfg cfg) => new()
    {
        Path = node.Path, Listed = cfg.Listed(node.Path), Shown = node.State, Moves = node.Moves,
        Piece = node.Mount switch { Mount.Bogie => Piece.Bogie, Mount.Coupler => Piece.Coupler, _ => Piece.Exterior },
        Surfaces = node.Patches.Select(p => new Surface
        {
            State = p.State, Indices = p.Indices, Texture = p.Image == null ? null : TextureOf(p.Image),
            Positions = p.Corners.Select(c => new Vec3(c[0], c[1], c[2])).ToArray(),
            Uvs = p.Corners.Select(c => new Vec2(c[3], c[4])).ToArray(),
            Material = new Material
            {
                Color = new Vec4(p.Color[0], p.Color[1], p.Color[2], p.Color[3]), Emissive = new Vec3(p.Glow[0], p.Glow[1], p.Glow[2]),
                Additive = p.IsAdditive, TwoSided = p.IsTwoSided, RepeatU = p.Repeats, RepeatV = p.Repeats,
            },
        }).ToList(),
    };

    Texture TextureOf(Image image) => textures.TryGetValue(image, out var known) ? known : textures[image] = new(image.Width, image.Height, image.Rgba);
}
