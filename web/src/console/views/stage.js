// A multibody in three dimensions, in the inertial frame, centred on its root link.

import {
  ArrowHelper,
  BoxGeometry,
  ConeGeometry,
  CylinderGeometry,
  DirectionalLight,
  EdgesGeometry,
  Group,
  HemisphereLight,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  PerspectiveCamera,
  Scene,
  SphereGeometry,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/examples/jsm/controls/OrbitControls.js";

/** @import { BufferGeometry, Object3D } from "three" */

/** @typedef {{ position: number[], quaternion: number[] }} Pose The quaternion is `[w, x, y, z]`. */
/** @typedef {Pose & { form: "box" | "cylinder" | "sphere", size: number[], colour: number[] | null }} Shape */
/** @typedef {Pose & { name: string, shapes: Shape[] }} Link */
/** @typedef {{ name: string, position: number[], direction: number[], force: number, pulses: number | null }} Thruster */

/**
 * @typedef {object} Body
 * @property {number[]} quaternion
 * @property {number[]} omega The angular velocity, in rad/s.
 * @property {Link[]} links
 * @property {Thruster[]} thrusters
 * @property {number[] | null} sun The direction of the Sun.
 */

/**
 * @param {Object3D} object
 * @param {Pose} pose
 */
function place(object, { position, quaternion: [w, x, y, z] }) {
  object.position.fromArray(position);
  object.quaternion.set(x, y, z, w);
}

/**
 * @param {Shape} shape
 * @returns {BufferGeometry}
 */
function geometry({ form, size: [x, y, z] }) {
  if (form === "cylinder") return new CylinderGeometry(x / 2, x / 2, z, 32).rotateX(Math.PI / 2);
  return form === "sphere" ? new SphereGeometry(x / 2, 24, 16) : new BoxGeometry(x, y, z);
}

/**
 * A link with no visual shape is drawn as a box with no colour. That box may hide others, so it is translucent.
 * @param {Shape} shape
 * @returns {Mesh}
 */
function solid(shape) {
  const [red, green, blue, opacity] = shape.colour ?? [0.45, 0.55, 0.68, 0.55];
  const mesh = new Mesh(
    geometry(shape),
    new MeshLambertMaterial({ opacity, transparent: opacity < 1, depthWrite: opacity === 1 }),
  );
  mesh.material.color.setRGB(red, green, blue, "srgb");
  // An edge is outlined where its faces turn by more than 30 degrees.
  mesh.add(new LineSegments(new EdgesGeometry(mesh.geometry, 30), new LineBasicMaterial({ color: 0x4a545f })));
  place(mesh, shape);
  return mesh;
}

export class Stage {
  scene = new Scene();
  craft = new Group();
  light = new DirectionalLight(0xffffff, 1.6);
  /** @type {{ label: HTMLElement, anchor: Object3D }[]} */
  labels = [];

  /**
   * Throws where the browser has no WebGL.
   * @param {HTMLElement} holder
   * @param {Body} body
   */
  constructor(holder, { links, thrusters }) {
    this.holder = holder;
    this.renderer = new WebGLRenderer({ antialias: true, alpha: true });
    this.renderer.setPixelRatio(devicePixelRatio);
    holder.append(this.renderer.domElement);

    const reaches = links.flatMap(({ position, shapes }) =>
      shapes.map((shape) => Math.hypot(...position) + Math.hypot(...shape.position) + Math.max(...shape.size) / 2),
    );
    // The craft's radius in metres, to which the arrows, the plumes and the camera are scaled.
    const size = Math.max(...reaches, ...thrusters.map((thruster) => Math.hypot(...thruster.position)), 0.01);
    this.links = links.map(({ shapes }) => shapes.reduce((group, shape) => group.add(solid(shape)), new Group()));
    this.plumes = thrusters.map(({ name }) => {
      const cone = new ConeGeometry(size * 0.05, size * 0.4, 16).translate(0, -size * 0.2, 0);
      const plume = new Mesh(cone, new MeshBasicMaterial({ color: 0xff7a1a }));
      this.label(name, plume, new Vector3(0, -size * 0.48, 0));
      return plume;
    });
    const axes = ["x", "y", "z"].map((name, axis) =>
      this.arrow(name, new Vector3().setComponent(axis, 1), size * 0.8, 0x8a949f),
    );
    this.sun = this.arrow("Sun", new Vector3(0, 0, 1), size * 1.1, 0xd99a00);
    this.craft.add(...this.links, ...this.plumes, ...axes);
    this.scene.add(this.craft, this.sun, this.light, new HemisphereLight(0xffffff, 0x909090, 1.7));

    this.camera = new PerspectiveCamera(35, 1, size / 50, size * 100);
    this.camera.up.set(0, 0, 1);
    this.camera.position.set(3.2, 2.4, 1.9).multiplyScalar(size);
    this.controls = new OrbitControls(this.camera, this.renderer.domElement);
    Object.assign(this.controls, { enablePan: false, minDistance: size / 4, maxDistance: size * 20 });
    this.controls.addEventListener("change", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(holder);
  }

  /**
   * Adds an HTML label, which `draw` keeps over the point at `offset` in the frame of `parent`.
   * @param {string} text
   * @param {Object3D} parent
   * @param {Vector3} offset
   */
  label(text, parent, offset) {
    const label = this.holder.appendChild(document.createElement("span"));
    label.textContent = text;
    const anchor = new Group();
    anchor.position.copy(offset);
    parent.add(anchor);
    this.labels.push({ label, anchor });
  }

  /**
   * @param {string} name
   * @param {Vector3} direction
   * @param {number} length
   * @param {number} colour
   * @returns {ArrowHelper}
   */
  arrow(name, direction, length, colour) {
    const arrow = new ArrowHelper(direction, new Vector3(), length, colour, length * 0.07, length * 0.035);
    this.label(name, arrow, new Vector3(0, length * 1.06, 0));
    return arrow;
  }

  /**
   * @param {Body} body
   * @param {boolean[]} firing For each thruster.
   */
  show({ quaternion, links, thrusters, sun }, firing) {
    place(this.craft, { position: [0, 0, 0], quaternion });
    links.forEach((link, index) => place(this.links[index], link));
    thrusters.forEach(({ position, direction }, index) => {
      this.plumes[index].visible = firing[index];
      this.plumes[index].position.fromArray(position);
      this.plumes[index].quaternion.setFromUnitVectors(new Vector3(0, 1, 0), new Vector3().fromArray(direction));
    });
    this.sun.visible = sun !== null;
    this.sun.setDirection(this.light.position.fromArray(sun ?? [0, 0, 1]));
    this.draw();
  }

  /**
   * Moves the camera about the vertical, in radians, and by a factor of its distance.
   * @param {number} angle
   * @param {number} factor
   */
  move(angle, factor) {
    this.camera.position.applyAxisAngle(this.camera.up, angle).multiplyScalar(factor);
    this.controls.update();
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.holder;
    if (width === 0 || height === 0) return;
    if (this.camera.aspect !== width / height) this.renderer.setSize(width, height);
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
    this.renderer.render(this.scene, this.camera);
    for (const { label, anchor } of this.labels) {
      const { x, y } = anchor.getWorldPosition(new Vector3()).project(this.camera);
      // The view runs from -1 to 1 on each axis, so this also hides a label at its very edge.
      label.hidden = !anchor.parent?.visible || Math.abs(x) > 0.95 || Math.abs(y) > 0.95;
      Object.assign(label.style, { left: `${((1 + x) * width) / 2}px`, top: `${((1 - y) * height) / 2}px` });
    }
  }
}
