// Reads two hands through OpenXR's actions, which a runtime maps to whatever controllers it has.
import type { Scope } from '../core/scope.ts';
import * as xr from '../native/openxr.ts';
import { XR } from '../native/openxr.ts';
import { idleHand, type Hand } from './moves.ts';
import { destroyOnClose, type Runtime } from './runtime.ts';
import { NO_TURN, type Session } from './session.ts';

const SIDES = ['left', 'right'];

const ACTIONS = {
  hand: ['Hand', XR.ACTION_TYPE_POSE_INPUT],
  grab: ['Grab the scene', XR.ACTION_TYPE_BOOLEAN_INPUT],
  stick: ['Move and turn', XR.ACTION_TYPE_VECTOR2F_INPUT],
  reset: ['Put the scene back', XR.ACTION_TYPE_BOOLEAN_INPUT],
} as const;

type ActionName = keyof typeof ACTIONS;

/** OpenXR 1.0's controllers. A pair is for the left hand and the right, where they differ. */
const PROFILES: Record<string, Partial<Record<ActionName, (string | string[])[]>>> = {
  'khr/simple_controller': { grab: ['select/click'], reset: ['menu/click'] },
  'oculus/touch_controller': {
    grab: ['squeeze/value', 'trigger/value'],
    stick: ['thumbstick'],
    reset: [['x/click', 'a/click']],
  },
  'valve/index_controller': {
    // Its squeeze/value is high whenever the controller is merely held.
    grab: ['squeeze/force', 'trigger/value'],
    stick: ['thumbstick'],
    reset: ['a/click'],
  },
  'htc/vive_controller': {
    grab: ['squeeze/click', 'trigger/value'],
    stick: ['trackpad'],
    reset: ['menu/click'],
  },
  'microsoft/motion_controller': {
    grab: ['squeeze/click', 'trigger/value'],
    stick: ['thumbstick'],
    reset: ['menu/click'],
  },
};

type Actions = Record<ActionName, xr.XrAction>;

function suggestBindings(instance: xr.XrInstance, actions: Actions): void {
  const path = (text: string): xr.XrPath => xr.xrStringToPath(instance, text);
  for (const [profile, inputs] of Object.entries(PROFILES)) {
    const suggestedBindings = Object.entries({ hand: ['grip/pose'], ...inputs }).flatMap(
      ([name, all]) =>
        all.flatMap((input) =>
          SIDES.map((side, index) => ({
            action: actions[name as ActionName],
            binding: path(
              `/user/hand/${side}/input/${Array.isArray(input) ? input[index] : input}`,
            ),
          })),
        ),
    );
    xr.xrSuggestInteractionProfileBindings(instance, {
      interactionProfile: path(`/interaction_profiles/${profile}`),
      suggestedBindings,
    });
  }
}

/** Returns a function that reads both hands as they will be at a display time. */
export function connectControllers(
  scope: Scope,
  { instance }: Runtime,
  session: Session,
): (time: bigint) => readonly Hand[] {
  const names = { actionSetName: 'scene', localizedActionSetName: 'Scene' };
  const actionSet = xr.xrCreateActionSet(instance, names);
  destroyOnClose(scope, 'XrActionSet scene', () => xr.xrDestroyActionSet(actionSet));
  const subactionPaths = SIDES.map((side) => xr.xrStringToPath(instance, `/user/hand/${side}`));
  const actions = Object.fromEntries(
    Object.entries(ACTIONS).map(([actionName, [localizedActionName, actionType]]) => [
      actionName,
      xr.xrCreateAction(actionSet, { actionName, localizedActionName, actionType, subactionPaths }),
    ]),
  ) as Actions;
  suggestBindings(instance, actions);
  xr.xrAttachSessionActionSets(session.handle, { actionSets: [actionSet] });

  const sides = subactionPaths.map((subactionPath) => ({
    hand: idleHand(),
    space: xr.xrCreateActionSpace(session.handle, {
      action: actions.hand,
      subactionPath,
      poseInActionSpace: { orientation: NO_TURN },
    }),
    grab: { action: actions.grab, subactionPath },
    stick: { action: actions.stick, subactionPath },
    reset: { action: actions.reset, subactionPath },
  }));
  const hands = sides.map(({ hand }) => hand);
  const sync = { activeActionSets: [{ actionSet, subactionPath: 0n as xr.XrPath }] };

  return (time) => {
    // While the runtime's own menu has the focus, every action reads as at rest.
    xr.xrSyncActions(session.handle, sync);
    for (const { hand, space, grab, stick, reset } of sides) {
      const { locationFlags, pose } = xr.xrLocateSpace(space, session.room, time);
      const isLocated = !!(locationFlags & XR.SPACE_LOCATION_POSITION_VALID_BIT);
      hand.position = [pose.position.x, pose.position.y, pose.position.z];
      hand.isGrabbing = isLocated && xr.xrGetActionStateBoolean(session.handle, grab).currentState;
      hand.stick = xr.xrGetActionStateVector2f(session.handle, stick).currentState;
      hand.wantsReset = xr.xrGetActionStateBoolean(session.handle, reset).currentState;
    }
    return hands;
  };
}
