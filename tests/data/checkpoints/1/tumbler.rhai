let mounts = #{ jet: #{ point: [0.5, 0.2, 0] } };
let modes = #{ boom: #{ frequency: 0.7, angular: [1, 0, 0] } };
create("multibody", "body", #{ urdf: "tumbler.urdf", mounts: mounts, modes: modes, tanks: #{ fuel: #{} } });
create("orbit", "orbit", #{ mu: 3.986e14, integrator: "dormand_prince", elements: #{ semi_major_axis: 7e6 } });
create("thruster", "jet", #{ thrust: 20, address: 3 });
create("tank", "tank", #{ mass: 10 });
create("gyro", "gyro");
splice("body.acceleration", "orbit.acceleration");
splice("body.rate", "gyro.rate");
splice("jet.thrust", "body.mounts.jet.thrust");
splice("jet.flow", "tank.flow0");
splice("tank.contents", "body.tanks.fuel.contents");

set_failure("jet.stuck_open", #{ clears: "reset" });
set_failure("gyro.off", #{ clears: "2 s" });
run_for("1005 ms");
save("tumbler.ckpt");
