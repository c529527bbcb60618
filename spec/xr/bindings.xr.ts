import * as structs from '../../app/native/generated/openxr/structs.ts';
import { XR } from '../../app/native/openxr.ts';
import { claimsOf, falseInC } from '../support/c-claims.ts';

test("every OpenXR struct's layout and every constant agrees with the C compiler", () => {
  const claims = claimsOf(structs, XR, 'XR');
  expect(claims.length).toBeGreaterThan(500);
  const header = `#define XR_USE_GRAPHICS_API_VULKAN
    #include <vulkan/vulkan.h>
    #include <openxr/openxr_platform.h>
    #include <openxr/openxr_loader_negotiation.h>`;
  const flags = ['-idirafter', process.env.VITRAIL_TEST_OPENXR_HEADERS];
  expect(falseInC([...claims, 'sizeof(XrFovf) == 9'], header, flags)).toBe('sizeof(XrFovf) == 9\n');
});
