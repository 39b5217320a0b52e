"""Every algorithm of the catalog, through the provider."""

import json

from qgis.core import (
    Qgis,
    QgsApplication,
    QgsProcessingContext,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingParameterDefinition,
    QgsRasterLayer,
    QgsUnitTypes,
    QgsVectorLayer,
)
from support import FIXTURES, TEMPORARY, Check, algorithm, loaded, painted_colors, specs
from terrarill.outputs import is_raster, layer_kind
from terrarill.spec import qgis_name

# The arguments of each algorithm, with files in place of data.
EXAMPLES = json.loads((FIXTURES / "examples.json").read_text())


class Toolbox(Check):
    def test_it_lists_the_whole_catalog(self):
        provider = QgsApplication.processingRegistry().providerById("terrarill")
        self.assertEqual({tool.name() for tool in provider.algorithms()}, set(EXAMPLES))

    def test_every_parameter_has_help_its_unit_and_its_section(self):
        advanced = QgsProcessingParameterDefinition.Flag.FlagAdvanced
        for name, spec in specs().items():
            tool = algorithm(name)
            self.assertTrue(all(item.help() for item in tool.parameterDefinitions()), name)
            for key, parameter in {**spec["parameters"], **spec["outputs"]}.items():
                definition = tool.parameterDefinition(qgis_name(key))
                if definition.type() == "distance":
                    unit = QgsUnitTypes.toAbbreviatedString(definition.defaultUnit())
                    self.assertEqual(parameter["unit"], unit)
                elif "^" in parameter.get("unit", ""):
                    self.assertEqual(parameter["label"], definition.description())
                    self.assertIn(parameter["unit"], definition.help())
                else:
                    self.assertIn(parameter.get("unit", ""), definition.description())
                self.assertIn(parameter["label"], tool.shortHelpString())
                if parameter.get("advanced"):
                    self.assertTrue(definition.flags() & advanced, key)

    def test_a_model_that_predates_a_parameter_may_leave_it_out(self):
        for name, spec in specs().items():
            model = QgsProcessingModelAlgorithm()
            step = model.addChildAlgorithm(QgsProcessingModelChildAlgorithm(f"terrarill:{name}"))
            _, problems = model.validateChildAlgorithm(step)
            for key, parameter in spec["parameters"].items():
                if "default" in parameter or parameter.get("optional"):
                    self.assertNotRegex(str(problems), f">{qgis_name(key)}(_BUILT_IN)?<", name)

    def test_no_two_things_share_a_name(self):
        for name, spec in specs().items():
            tool = algorithm(name)
            self.assertEqual(len(tool.destinationParameterDefinitions()), len(spec["outputs"]) or 1)
            self.assertGreaterEqual(
                len(tool.outputDefinitions()), len(spec["outputs"]) + len(spec["report"])
            )

    def test_widgets_keep_every_default(self):
        from qgis.gui import QgsGui, QgsProcessingGui

        context = QgsProcessingContext()
        for name, spec in specs().items():
            tool = algorithm(name)
            for key, parameter in spec["parameters"].items():
                if parameter["kind"] not in ("number", "integer", "field", "choice", "boolean"):
                    continue
                wrapper = QgsGui.processingGuiRegistry().createParameterWidgetWrapper(
                    tool.parameterDefinition(qgis_name(key)), QgsProcessingGui.WidgetType.Standard
                )
                widget = wrapper.createWrappedWidget(context)
                with self.subTest(f"{name} {key}"):
                    self.assertEqual(wrapper.parameterValue(), parameter.get("default"))
                del widget


class EveryOutput(Check):
    """One check for each algorithm is added below."""

    def run_example(self, name):
        spec = specs()[name]
        parameters = {qgis_name(key): value for key, value in EXAMPLES[name].items()}
        layers = [key for key, out in spec["outputs"].items() if is_raster(out) or layer_kind(out)]
        # QGIS only passes on the path of such a picture, so one version of it is enough.
        outputs = {
            key
            for key, out in spec["outputs"].items()
            if key in layers
            or not (out["kind"] == "picture" and out.get("optional"))
            or Qgis.QGIS_VERSION_INT >= 34400
        }
        for key in outputs:
            parameters[qgis_name(key)] = loaded() if key in layers else TEMPORARY
        if "HEX_PIXELS" in parameters:  # A tabletop takes no PDF, which is the default.
            parameters["OUTPUT"] = self.path("bare.png")
        results = self.execute(name, **parameters)
        for key in outputs.difference(layers):
            with open(results[qgis_name(key)], "rb") as file:
                self.assertTrue(file.read(1))
        self.assertEqual(len(self.results()), len(results.get("LAYERS", layers)))
        self.assertTrue(self.project.mapLayers() or not layers and spec["outputs"])
        for layer in self.project.mapLayers().values():
            with self.subTest(layer.name()):
                self.assertStyled(layer)

    def assertStyled(self, layer):
        self.assertTrue(layer.isValid())
        if not layer.isSpatial():
            return self.assertTrue(layer.featureCount())
        self.assertTrue(layer.crs().isValid())
        if isinstance(layer, QgsRasterLayer):
            self.assertNotEqual(layer.renderer().type(), "singlebandgray")
        else:
            self.assertIsInstance(layer, QgsVectorLayer)
            # QGIS simplifies what it draws, unless a style of ours says not to.
            self.assertEqual(int(layer.simplifyMethod().simplifyHints()), 0)
        if isinstance(layer, QgsRasterLayer) or layer.featureCount():
            self.assertTrue(painted_colors(layer))


for _name in EXAMPLES:
    setattr(EveryOutput, f"test_{_name}", lambda self, name=_name: self.run_example(name))
